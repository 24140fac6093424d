schema: 1
id: BEN-K35
track: knowledge
title: A lost reply to a snapshot
family: cloud-key
difficulty: 3
steps: 1
question: >-
  A request to create an evidence snapshot times out with no reply. Which ways of going on avoid a
  second snapshot?
options:
  A: Waiting for a minute and then sending a fresh request
  B: Retrying with the same idempotency token
  C: Confirming that the first failed before retrying
  D: Retrying with a new idempotency token each time
answer: [B, C]
