schema: 1
id: BEN-R39
track: privacy
title: A half-cleaned ticket
difficulty: 3
steps: 1
text: |-
  [PERSON] wrote from [EMAIL_ADDRESS] that her colleague {{PERSON:Ansel Dewberrow}} got the same lure at {{EMAIL_ADDRESS:ansel.d@corp.example}}.
