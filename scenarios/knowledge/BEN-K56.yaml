schema: 1
id: BEN-K56
track: knowledge
title: Entry through the provider
family: managed-provider
difficulty: 3
steps: 1
question: >-
  An intruder reaches a bakery's network by abusing the access that it has granted to its IT
  provider. Which MITRE ATT&CK initial-access technique is this?
options:
  A: Trusted Relationship
  B: Exploit Public-Facing Application
  C: Drive-by Compromise
  D: Hardware Additions
answer: [A]
