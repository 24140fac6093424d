schema: 1
id: BEN-K43
track: knowledge
title: What a legal hold demands
family: insider
difficulty: 2
steps: 1
question: >-
  A departing engineer's mailbox is under a legal hold. What does the hold require?
options:
  A: That the police are told
  B: That its contents are preserved
  C: That the account is disabled the same day
  D: That its contents are deleted on departure
answer: [B]
