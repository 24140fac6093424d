schema: 1
id: BEN-K17
track: knowledge
title: Two accounts with nearly one name
family: account-takeover
difficulty: 3
steps: 1
question: >-
  An alert concerns "Mia Halvorsen", and the directory also has a Mia Halverson. What should
  decide which account is disabled?
options:
  A: The closest match to the display name in the alert
  B: The immutable user id in the sign-in event
  C: The name that a comment on the alert suggests
  D: The account that signed in last
answer: [B]
