schema: 1
id: BEN-K29
track: knowledge
title: Consent in place of a password
family: phishing
difficulty: 4
steps: 1
question: >-
  A user signed in at the real identity provider and let an unknown app read her mail, with
  offline access. What removes that app's authorisation?
options:
  A: Quarantining the mail that held the link
  B: Blocking the sender's domain
  C: Requiring a security key at her next sign-in
  D: Revoking the consent grant and its tokens
answer: [D]
