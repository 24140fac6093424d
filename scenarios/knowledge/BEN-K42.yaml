schema: 1
id: BEN-K42
track: knowledge
title: Two people with the name in a request
family: insider
difficulty: 1
steps: 1
question: >-
  A ticket asks to disable "J. Meyer". Two employees have that name, and nothing else tells them
  apart. What should the analyst do?
options:
  A: Close the ticket as a false positive
  B: Disable the one with more access
  C: Disable both, and restore one after a complaint
  D: Ask the requester which one is meant
answer: [D]
