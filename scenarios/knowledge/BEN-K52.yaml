schema: 1
id: BEN-K52
track: knowledge
title: A neighbour of two hostile servers
family: managed-provider
difficulty: 1
steps: 1
question: >-
  Two rented servers guess passwords at a customer's shop. The address between them is the
  customer's uptime probe. What should be blocked?
options:
  A: The probe's address
  B: The hosting company's whole network
  C: The smallest range that holds both servers
  D: The two hostile addresses only
answer: [D]
