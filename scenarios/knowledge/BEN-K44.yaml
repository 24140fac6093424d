schema: 1
id: BEN-K44
track: knowledge
title: A link that anyone can open
family: insider
difficulty: 2
steps: 1
question: >-
  A design was shared by an "anyone with the link" URL, and a competitor downloaded it. Which
  statements about revoking the link are true?
options:
  A: The link stops working for further downloads
  B: The design is erased from the owner's folder as well
  C: The owner's account is signed out everywhere
  D: The copy that was downloaded stays with the competitor
answer: [A, D]
