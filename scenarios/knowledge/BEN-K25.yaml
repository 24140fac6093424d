schema: 1
id: BEN-K25
track: knowledge
title: When DMARC passes
family: phishing
difficulty: 3
steps: 1
question: >-
  A mail has the header From domain marlowe.example. Which results are each enough for DMARC to
  pass?
options:
  A: SPF passes for the envelope domain marlowe.example
  B: A DKIM signature with d=marlowe.example verifies
  C: A DKIM signature with d=bulk-sender.test verifies
  D: SPF passes for the envelope domain bulk-sender.test
answer: [A, B]
