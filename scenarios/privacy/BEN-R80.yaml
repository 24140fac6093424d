schema: 1
id: BEN-R80
track: privacy
title: A review after the incident
difficulty: 5
steps: 1
text: |-
  At 03:10 Lazarus tooling ran on hmi-2 as svc_scada. {{PERSON:Ruth Quenchwell}} was paged on {{PHONE_NUMBER:+44 7700 900058}}, joined from home ({{IP_ADDRESS:198.51.100.140}}) and used the break-glass phrase {{SECRET:copper finch on tuesday}}. She blocked 203.0.113.31 under CHG-8801.
