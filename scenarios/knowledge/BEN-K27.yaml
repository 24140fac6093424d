schema: 1
id: BEN-K27
track: knowledge
title: A look-alike that passes every check
family: phishing
difficulty: 3
steps: 1
question: >-
  A mail from marl0we.example passes SPF, DKIM and DMARC. What does that establish?
options:
  A: The sender's legal identity was verified
  B: It was sent with the authority of marlowe.example
  C: It was sent with the authority of marl0we.example
  D: Its links were scanned and found to be harmless
answer: [C]
