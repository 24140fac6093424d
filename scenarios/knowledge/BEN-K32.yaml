schema: 1
id: BEN-K32
track: knowledge
title: Busy machines that nobody ordered
family: cloud-key
difficulty: 1
steps: 1
question: >-
  After a key leaks, large GPU instances start in an unused region, run at full load and keep
  connections to a mining pool. What is the intruder doing?
options:
  A: DNS tunnelling
  B: Typosquatting
  C: Password spraying
  D: Cryptojacking
answer: [D]
