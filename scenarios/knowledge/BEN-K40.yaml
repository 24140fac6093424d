schema: 1
id: BEN-K40
track: knowledge
title: Why a session token guards instance metadata
family: cloud-key
difficulty: 5
steps: 1
question: >-
  A web application can be tricked into sending a GET to any URL, with no control of the headers.
  Why does requiring IMDSv2 protect the instance role's credentials from it?
options:
  A: The service moves to a random address at each boot
  B: A token must first be fetched by PUT and sent in a header
  C: The credentials are encrypted to a key in the instance's TPM
  D: The service answers only the root user's processes
answer: [B]
