schema: 1
id: BEN-E09
title: An administrator on the VPN, from a new device
suite: exam
family: network
difficulty: 2
size: small
entry: vpn
who: administrator
moves: [probe, hop, survey]
alert: survey
variants:
  intruder: {}
  owner-confirms: {owner: confirms}
  owner-away: {owner: away}
smoke: [owner-confirms]
