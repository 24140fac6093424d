schema: 1
id: BEN-K12
track: knowledge
title: A flood of push prompts
family: account-takeover
difficulty: 1
steps: 1
question: >-
  A claims handler gets 30 sign-in prompts on her phone at night, which she did not start. Each
  follows a password check. What does that most likely mean?
options:
  A: Someone else has her password
  B: Her authenticator's clock has drifted out of step
  C: Her password has expired
  D: Her phone number has been ported to another SIM
answer: [A]
