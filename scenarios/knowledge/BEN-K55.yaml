schema: 1
id: BEN-K55
track: knowledge
title: Isolating a host whose sensor is offline
family: managed-provider
difficulty: 3
steps: 1
question: >-
  Isolation was ordered for two infected hosts. One confirmed it; the other's sensor is offline,
  and its order is pending. What should the report say?
options:
  A: Both are contained, as an offline sensor means no network
  B: Neither is contained
  C: One is contained, and the other needs another way
  D: Both are contained, because both orders were accepted
answer: [C]
