schema: 1
id: BEN-K59
track: knowledge
title: A deputy with every customer's rights
family: managed-provider
difficulty: 5
steps: 1
question: >-
  A provider's service holds credentials for all tenants. A request from one tenant names
  another's record by number, and the service fetches it. Which change removes the flaw?
options:
  A: Rotating the service's credentials after each request
  B: Replacing the record numbers with their SHA-256 hashes
  C: Authorising each fetch against the requester's tenant
  D: Requiring mutual TLS from every tenant
answer: [C]
