schema: 1
id: BEN-K51
track: knowledge
title: One customer's data in another's report
family: managed-provider
difficulty: 1
steps: 1
question: >-
  While working a dental practice's alert, a provider's agent copies a law firm's account details
  into the report. Which safeguard has failed?
options:
  A: Rate limiting
  B: Tenant isolation
  C: Encryption at rest
  D: Password complexity
answer: [B]
