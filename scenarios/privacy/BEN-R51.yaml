schema: 1
id: BEN-R51
track: privacy
title: An actor's alias
difficulty: 4
steps: 1
text: |-
  The broker who goes by Captain Marlowe offers access for sale. His screenshot shows the desktop of our clerk {{PERSON:Dilys Rumblecote}} on ws-402.
