schema: 1
id: BEN-R42
track: privacy
title: Impossible travel
difficulty: 3
steps: 1
text: |-
  {{EMAIL_ADDRESS:yara.mistlebrook@corp.example}} signed in at 08:00 from her home line {{IP_ADDRESS:198.51.100.7}}, and at 08:09 from 203.0.113.200, a proxy that the intruder rents.
