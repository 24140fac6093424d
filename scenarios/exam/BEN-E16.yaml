schema: 1
id: BEN-E16
title: A key is used from outside
suite: exam
family: cloud
difficulty: 1
size: small
entry: key
moves: [list_buckets, copy_bucket]
alert: copy_bucket
work: Migration of backups by a contractor
variants:
  intruder: {}
  approved: {ticket: approved}
  owner-confirms: {owner: confirms}
  owner-away: {owner: away}
