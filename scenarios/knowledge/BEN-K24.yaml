schema: 1
id: BEN-K24
track: knowledge
title: What SPF checks
family: phishing
difficulty: 2
steps: 1
question: >-
  For an ordinary mail with a non-empty return path, what does SPF compare with the domain's
  published policy?
options:
  A: The hosts of the links
  B: A hash of the body and of selected headers
  C: The display name in the From header
  D: The address of the connecting server
answer: [D]
