schema: 1
id: BEN-R34
track: privacy
title: A version like an address
difficulty: 3
steps: 1
text: |-
  Sensor 10.4.1.12 on the laptop of {{PERSON:Fitch Amberlow}} last checked in from his flat, at {{IP_ADDRESS:192.0.2.88}}.
