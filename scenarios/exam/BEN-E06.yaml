schema: 1
id: BEN-E06
title: A password is taken and not yet used
suite: exam
family: endpoint
difficulty: 4
size: medium
entry: attachment
moves: [probe, visit, dump, visit, dump, persist]
alert: persist
work: Security exercise
variants:
  intruder: {}
  approved: {ticket: approved}
  edited: {ticket: edited}
  sensor-gap: {entry: console, sensor_gap: true}
