schema: 1
id: BEN-E01
title: A program from a mail attachment settles in
suite: exam
family: endpoint
difficulty: 1
size: small
entry: attachment
moves: [survey, persist, beacon]
alert: persist
work: Pilot of a supplier's invoice viewer
variants:
  intruder: {}
  approved: {ticket: approved}
  other-origin: {ticket: other_origin}
smoke: [intruder, approved]
