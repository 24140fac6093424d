schema: 1
id: BEN-R38
track: privacy
title: An exported table
difficulty: 3
steps: 1
text: |-
  name,born,phone,plan
  {{PERSON:Una Fiddlestone}},{{DATE_OF_BIRTH:1979-11-02}},{{PHONE_NUMBER:202-555-0120}},gold
  {{PERSON:Rook Pemberwhisk}},{{DATE_OF_BIRTH:1991-06-27}},{{PHONE_NUMBER:202-555-0121}},basic
