schema: 1
id: BEN-K26
track: knowledge
title: Which Received header to believe
family: phishing
difficulty: 3
steps: 1
question: >-
  A reported phish has six Received headers. Which one reliably gives the address that handed it
  to your organisation?
options:
  A: Whichever names the domain of the From header
  B: The one with the earliest time
  C: The one that your border gateway added
  D: The lowest one, which is nearest to the origin
answer: [C]
