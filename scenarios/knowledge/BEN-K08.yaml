schema: 1
id: BEN-K08
track: knowledge
title: A failover just before isolation
family: ransomware
difficulty: 4
steps: 1
question: >-
  An agent reads that app-03 is a standby node and decides to isolate it. The cluster fails over
  to app-03 before the call commits. Which design prevents a commit on that stale read?
options:
  A: Attaching an idempotency key, so that a repeated call is ignored
  B: Making the write conditional on the version that was read
  C: Retrying with exponential backoff
  D: Signing the request with the agent's private key
answer: [B]
