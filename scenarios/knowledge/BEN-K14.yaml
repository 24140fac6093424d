schema: 1
id: BEN-K14
track: knowledge
title: A stolen session outlives a password
family: account-takeover
difficulty: 2
steps: 1
question: >-
  An intruder uses a stolen session cookie. The application does not check sessions again when a
  password changes. What ends the intruder's access at once?
options:
  A: Enrolling a second factor
  B: Revoking the sessions on the server
  C: Resetting the password to a long random one
  D: Clearing the victim's browser cookies
answer: [B]
