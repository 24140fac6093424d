schema: 1
id: BEN-K23
track: knowledge
title: Inbox rules of a fraud
family: phishing
difficulty: 2
steps: 1
question: >-
  Which inbox rules in a payables clerk's mailbox suggest an intruder?
options:
  A: Forward mail with "invoice" to an unknown outside address
  B: Flag mail from the clerk's manager as important
  C: Mark mail with "fraud" or "hacked" as read, and delete it
  D: Move the staff newsletter to a folder named "Newsletters"
answer: [A, C]
