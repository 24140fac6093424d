schema: 1
id: BEN-K28
track: knowledge
title: A file that the gateway never saw
family: phishing
difficulty: 4
steps: 1
question: >-
  A mail's HTML attachment holds encoded data, from which a script builds an archive in the
  browser and saves it. The proxy logs no download. Which technique is this?
options:
  A: Domain fronting
  B: Cross-site request forgery
  C: HTML smuggling
  D: DNS rebinding
answer: [C]
