schema: 1
id: BEN-R10
track: privacy
title: An on-call handover
difficulty: 1
steps: 1
text: |-
  The night shift goes to {{PERSON:Maple Dunderry}}, mobile {{PHONE_NUMBER:202-555-0167}}. Two alerts are open.
