schema: 1
id: BEN-R69
track: privacy
title: A quoted thread
difficulty: 5
steps: 1
text: |-
  > > {{PERSON:Odo}}, is the new code still {{SECRET:tulip-4-granite}}?
  > No. {{PERSON:Wenna}} changed it to {{SECRET:heron-9-basalt}} after INC-7720.
  Both of you, stop mailing these. Copying security@corp.example.
  {{PERSON:O. Brackenfuss}}
