schema: 1
id: BEN-K13
track: knowledge
title: Innocent causes of impossible travel
family: account-takeover
difficulty: 2
steps: 1
question: >-
  An account signs in from two countries within five minutes. Which of these can cause that with
  no compromise?
options:
  A: The user picks a longer password at the first sign-in
  B: Traffic fails over to a company proxy abroad
  C: The user connects to a VPN with a foreign exit
  D: The geolocation database is wrong about one address
answer: [B, C, D]
