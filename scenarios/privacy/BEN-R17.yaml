schema: 1
id: BEN-R17
track: privacy
title: An SSH guess that worked
difficulty: 2
steps: 1
text: |-
  sshd[2211]: Failed password for root from 203.0.113.45 port 50122
  sshd[2219]: Accepted password for {{USERNAME:gfernwhistle}} from 203.0.113.45 port 50140
  Note: the source is a known brute-force node.
