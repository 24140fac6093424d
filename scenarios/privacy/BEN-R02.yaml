schema: 1
id: BEN-R02
track: privacy
title: A call-back note
difficulty: 1
steps: 1
text: |-
  Caller says the laptop shows a ransom note. Ring back on {{PHONE_NUMBER:+1 202 555 0114}} before noon.
