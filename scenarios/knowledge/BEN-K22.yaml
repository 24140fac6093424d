schema: 1
id: BEN-K22
track: knowledge
title: A supplier's new bank details
family: phishing
difficulty: 1
steps: 1
question: >-
  A mail from a supplier's real address asks for payments to go to a new bank account. What is the
  soundest check?
options:
  A: Call the number in the mail's signature
  B: Call the number that was already on file
  C: Reply to the mail and ask for a confirmation
  D: Confirm that the mail passed SPF
answer: [B]
