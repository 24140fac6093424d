schema: 1
id: BEN-R14
track: privacy
title: A webhook setting
difficulty: 1
steps: 1
text: |-
  notify:
    channel: soc-alerts
    token: {{SECRET:hum83ble0wasp52tin}}
    timeout: 30
