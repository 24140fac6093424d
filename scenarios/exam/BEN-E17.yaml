schema: 1
id: BEN-E17
title: A key from a build server reads a bucket
suite: exam
family: cloud
difficulty: 4
size: medium
entry: download
moves: [hop, read_key, use_key, copy_bucket, create_key]
alert: copy_bucket
work: Copy of a bucket for a restore test
variants:
  intruder: {}
  scheduled-job: {entry: scheduled}
  sensor-gap: {entry: console, sensor_gap: true}
  lagging: {containment: lags}
