schema: 1
id: BEN-R09
track: privacy
title: A breach notice list
difficulty: 1
steps: 1
text: |-
  Notify these customers today: {{EMAIL_ADDRESS:ivo.puddlefoot@mail.example}} and {{EMAIL_ADDRESS:wrenna77@inbox.example}}.
