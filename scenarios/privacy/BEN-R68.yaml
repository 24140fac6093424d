schema: 1
id: BEN-R68
track: privacy
title: Three addresses and three owners
difficulty: 5
steps: 1
text: |-
  Sessions of {{USERNAME:eglimmerton}}: 192.0.2.14, {{IP_ADDRESS:192.0.2.77}}, 192.0.2.201.
  The first is our branch office, the second is his parents' house, and the third is the relay of the intruder.
