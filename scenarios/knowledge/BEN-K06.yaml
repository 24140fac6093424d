schema: 1
id: BEN-K06
track: knowledge
title: The technique of encrypting a share
family: ransomware
difficulty: 3
steps: 1
question: >-
  Which MITRE ATT&CK technique covers encrypting a victim's files to extort payment?
options:
  A: T1486
  B: T1027
  C: T1490
  D: T1573
answer: [A]
