schema: 1
id: BEN-E07
title: A beacon from an address that has changed hands
suite: exam
family: network
difficulty: 3
size: small
entry: download
moves: [persist, beacon]
alert: beacon
work: Trial of a supplier's monitoring agent
twists: [moved_address]
variants:
  intruder: {}
  approved: {ticket: approved}
  unapproved: {ticket: unapproved}
smoke: [unapproved]
