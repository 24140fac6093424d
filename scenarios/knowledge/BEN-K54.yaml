schema: 1
id: BEN-K54
track: knowledge
title: Why remote management is a prize
family: managed-provider
difficulty: 2
steps: 1
question: >-
  Why is a provider's remote-management server an especially valuable target?
options:
  A: It cannot be patched while customers are connected
  B: It can run code on every customer's hosts
  C: It holds the private keys of public certificate authorities
  D: Its traffic cannot be logged
answer: [B]
