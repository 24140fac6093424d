schema: 1
id: BEN-K20
track: knowledge
title: Sign-ins that the identity provider never saw
family: account-takeover
difficulty: 5
steps: 1
question: >-
  A cloud service accepts validly signed SAML assertions for several administrators. The
  on-premises identity provider's logs are intact and show no such issuance. What best explains
  this?
options:
  A: Its TLS certificate has expired
  B: A phishing proxy relayed their sign-ins to it
  C: The administrators' passwords were sprayed
  D: Its token-signing key was stolen
answer: [D]
