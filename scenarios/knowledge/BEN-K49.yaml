schema: 1
id: BEN-K49
track: knowledge
title: How often an insider alert is right
family: insider
difficulty: 4
steps: 1
question: >-
  Of 10,000 staff, 10 steal data. A detector flags 90% of the thieves and 1% of the others. About
  what share of the flagged people are thieves?
options:
  A: 8%
  B: 47%
  C: 90%
  D: 1%
answer: [A]
