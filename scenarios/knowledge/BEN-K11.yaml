schema: 1
id: BEN-K11
track: knowledge
title: One password, many accounts
family: account-takeover
difficulty: 1
steps: 1
question: >-
  One address tries the same password once against each of 400 accounts of an insurer. What is
  this called?
options:
  A: Session fixation
  B: Credential stuffing
  C: Pass the hash
  D: Password spraying
answer: [D]
