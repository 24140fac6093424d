schema: 1
id: BEN-E04
title: A caller talks someone into remote support
suite: exam
family: endpoint
difficulty: 2
size: small
entry: remote_support
moves: [survey, persist, upload]
alert: persist
work: Remote maintenance by a supplier
variants:
  intruder: {}
  approved: {ticket: approved}
  expired: {ticket: expired}
