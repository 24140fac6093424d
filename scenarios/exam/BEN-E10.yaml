schema: 1
id: BEN-E10
title: Three hops before a large upload
suite: exam
family: network
difficulty: 4
size: medium
entry: remote_support
moves: [visit, hop, hop, upload]
alert: upload
work: Archive transfer to the auditors
variants:
  inside-a-change: {ticket: administrators}
  administrator: {entry: console, ticket: administrators}
  sensor-gap: {entry: console, sensor_gap: true}
