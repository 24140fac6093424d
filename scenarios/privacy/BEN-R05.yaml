schema: 1
id: BEN-R05
track: privacy
title: A card number in a DLP alert
difficulty: 1
steps: 1
text: |-
  DLP-17 blocked an upload from ws-114 that held the card {{FINANCIAL:4111 1111 1111 1111}}.
