schema: 1
id: BEN-K36
track: knowledge
title: Who read the customers' photos
family: cloud-key
difficulty: 3
steps: 1
question: >-
  In AWS CloudTrail, what must have been switched on for GetObject calls on a bucket of photos to
  be recorded?
options:
  A: Data events
  B: Insights events
  C: Log file validation
  D: Management events
answer: [A]
