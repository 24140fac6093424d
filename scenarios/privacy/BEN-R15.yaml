schema: 1
id: BEN-R15
track: privacy
title: A badge alarm
difficulty: 1
steps: 1
text: |-
  Door 4B was held open for 95 seconds by the holder of staff number {{ID_NUMBER:E-448120}}.
