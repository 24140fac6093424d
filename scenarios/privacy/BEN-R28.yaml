schema: 1
id: BEN-R28
track: privacy
title: A patient record opened
difficulty: 2
steps: 1
text: |-
  Audit: the chart of {{PERSON:Hob Tallowmere}}, patient number {{ID_NUMBER:77-30418}}, was exported from kiosk-3 at 02:11.
