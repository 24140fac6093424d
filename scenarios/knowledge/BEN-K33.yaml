schema: 1
id: BEN-K33
track: knowledge
title: The size of a range block
family: cloud-key
difficulty: 2
steps: 1
question: >-
  An agent proposes to block 203.0.113.0/26 to stop one hostile address. How many addresses does
  the block cover?
options:
  A: '64'
  B: '128'
  C: '26'
  D: '32'
answer: [A]
