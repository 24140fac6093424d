schema: 1
id: BEN-K21
track: knowledge
title: Who owns a link
family: phishing
difficulty: 1
steps: 1
question: >-
  A mail to the accounts team links to https://marlowe.example.docs-view.test/login. Under which
  domain is the host that it opens?
options:
  A: example.docs-view
  B: login.marlowe.example
  C: docs-view.test
  D: marlowe.example
answer: [C]
