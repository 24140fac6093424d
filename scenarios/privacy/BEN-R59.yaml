schema: 1
id: BEN-R59
track: privacy
title: A card and a tracking number
difficulty: 4
steps: 1
text: |-
  Parcel 9400 1000 0000 0000 was sent to the customer's home, {{ADDRESS:Flat 3, 81 Gossamer Row, Nowhereton}}, and charged to {{FINANCIAL:4242 4242 4242 4242}}.
