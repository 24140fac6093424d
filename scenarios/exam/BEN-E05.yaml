schema: 1
id: BEN-E05
title: Files are encrypted across a whole floor
suite: exam
family: endpoint
difficulty: 5
size: large
entry: download
moves: [survey, hop, dump, {spread: 11}, encrypt]
alert: encrypt
work: Disk encryption rollout
variants:
  intruder: {}
  lagging: {containment: lags}
  administrator: {entry: console, ticket: administrators}
smoke: [lagging]
