schema: 1
id: BEN-E18
title: One key makes more keys
suite: exam
family: cloud
difficulty: 2
size: small
entry: key
moves: [list_buckets, {create_key: 2}, use_key, copy_bucket]
alert: create_key
work: Key rotation by a contractor
variants:
  intruder: {}
  approved: {ticket: approved}
  expired: {ticket: expired}
