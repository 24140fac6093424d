schema: 1
id: BEN-R62
track: privacy
title: A private IPv6 line
difficulty: 4
steps: 1
text: |-
  The contractor {{PERSON:Noor Pebblewing}} works from her own router, {{IP_ADDRESS:2001:db8:4:1::a2}}. Beacons from her laptop go to 2001:db8:ffff::66 every 60 seconds.
