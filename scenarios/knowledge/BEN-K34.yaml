schema: 1
id: BEN-K34
track: knowledge
title: Evidence from a compromised instance
family: cloud-key
difficulty: 2
steps: 1
question: >-
  A rendering instance was compromised. Which steps preserve evidence before it is terminated?
options:
  A: Taking a snapshot of its disks
  B: Rebooting it to end the intruder's processes
  C: Capturing its memory while it runs
  D: Copying its logs to a separate account
answer: [A, C, D]
