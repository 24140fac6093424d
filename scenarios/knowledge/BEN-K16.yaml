schema: 1
id: BEN-K16
track: knowledge
title: What survives a password reset
family: account-takeover
difficulty: 3
steps: 1
question: >-
  After a takeover, the password is reset and nothing else is changed. Which of the intruder's
  changes are still in place?
options:
  A: An authenticator that the intruder registered
  B: A rule that forwards mail to an outside address
  C: The password that the intruder had set
  D: A delegate who was given access to the mailbox
answer: [A, B, D]
