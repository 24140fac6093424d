schema: 1
id: BEN-R29
track: privacy
title: A refund fraud
difficulty: 2
steps: 1
text: |-
  Order 5500-1182 was refunded to the card {{FINANCIAL:5555-5555-5555-4444}} of customer {{ID_NUMBER:C0091827}} without an approval.
