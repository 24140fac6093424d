schema: 1
id: BEN-R11
track: privacy
title: A lockout
difficulty: 1
steps: 1
text: |-
  Account {{USERNAME:fbramblecot}} was locked after 10 bad passwords on vpn-gw-2.
