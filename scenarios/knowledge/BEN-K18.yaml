schema: 1
id: BEN-K18
track: knowledge
title: Reading a spray in Windows logs
family: account-takeover
difficulty: 4
steps: 1
question: >-
  Failed logons (event 4625) from one source have the sub-status 0xC0000064 for some names and
  0xC000006A for others. What does 0xC000006A say?
options:
  A: The password was right, and the account is disabled
  B: The account exists, and the password was wrong
  C: The account is locked out after too many attempts
  D: No account has that name
answer: [B]
