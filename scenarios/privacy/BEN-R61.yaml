schema: 1
id: BEN-R61
track: privacy
title: A name in a file name
difficulty: 4
steps: 1
text: |-
  The archive staged on fs-01 holds review_{{PERSON:Thaddeus_Moonwhistle}}.pdf, budget_Final_Draft.xlsx and mimikatz.log.
