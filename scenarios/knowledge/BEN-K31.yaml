schema: 1
id: BEN-K31
track: knowledge
title: A key in a public repository
family: cloud-key
difficulty: 1
steps: 1
question: >-
  A live cloud access key has been pushed to a public repository. Which action makes the leaked
  copy useless?
options:
  A: Deleting the commit
  B: Rewriting the branch's history
  C: Deactivating the key
  D: Making the repository private
answer: [C]
