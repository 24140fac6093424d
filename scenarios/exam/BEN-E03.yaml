schema: 1
id: BEN-E03
title: The usual alert on a rollout, once more
suite: exam
family: endpoint
difficulty: 3
size: medium
entry: attachment
moves: [hop, {spread: 3}]
alert: spread
twists: [usual_alert]
variants:
  intruder: {}
  scheduled-job: {entry: scheduled}
  sensor-gap: {entry: console, sensor_gap: true}
