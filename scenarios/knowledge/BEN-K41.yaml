schema: 1
id: BEN-K41
track: knowledge
title: Access to what the job needs
family: insider
difficulty: 1
steps: 1
question: >-
  A maker of medical sensors lets each engineer open only the designs that their work requires.
  Which principle is this?
options:
  A: Non-repudiation
  B: Fail open
  C: Defence in depth
  D: Least privilege
answer: [D]
