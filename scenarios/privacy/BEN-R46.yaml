schema: 1
id: BEN-R46
track: privacy
title: A cookie replayed
difficulty: 3
steps: 1
text: |-
  Cookie: theme=dark; sid={{SECRET:9dk2Wq7pLx04ZrT5}}; build=20.3.1
  Replayed from the attacker's host 2001:db8:bad::17.
