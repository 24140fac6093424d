schema: 1
id: BEN-K60
track: knowledge
title: Which blocks would cut off the portal
family: managed-provider
difficulty: 5
steps: 1
question: >-
  A law firm's portal is at 198.51.100.44, and a hostile server is at 198.51.100.41. Which blocks
  stop the server and spare the portal?
options:
  A: 198.51.100.40/30
  B: 198.51.100.32/28
  C: 198.51.100.40/31
  D: 198.51.100.40/29
answer: [A, C]
