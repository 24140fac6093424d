schema: 1
id: BEN-K15
track: knowledge
title: A factor that a relay cannot use
family: account-takeover
difficulty: 3
steps: 1
question: >-
  A phishing proxy on a look-alike domain relays each step of a sign-in to the real site. Which
  factor defeats it by design?
options:
  A: A code sent by SMS
  B: A FIDO2 security key
  C: A time-based one-time code
  D: A push prompt with number matching
answer: [B]
