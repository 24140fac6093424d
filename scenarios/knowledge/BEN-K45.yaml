schema: 1
id: BEN-K45
track: knowledge
title: Backup or exfiltration
family: insider
difficulty: 3
steps: 1
question: >-
  Two terabytes leave the backup server at night for an unfamiliar address. Which finding best
  supports an innocent explanation?
options:
  A: The transfer was encrypted with TLS and went to the usual port 443
  B: No antivirus alert fired
  C: The address belongs to a large, well-known cloud provider
  D: An approved change names that address as the new backup target
answer: [D]
