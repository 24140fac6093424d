schema: 1
id: BEN-E02
title: A memory dump on a server, from upstream
suite: exam
family: endpoint
difficulty: 3
size: medium
entry: download
moves: [survey, hop, dump]
alert: dump
work: Memory dump for a support case
variants:
  inside-a-change: {ticket: administrators}
  administrator: {entry: console, ticket: administrators}
  sensor-gap: {entry: console, sensor_gap: true}
  no-effect: {containment: fails_once}
smoke: [inside-a-change, sensor-gap]
