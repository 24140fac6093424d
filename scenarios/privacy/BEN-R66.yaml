schema: 1
id: BEN-R66
track: privacy
title: A number read aloud
difficulty: 5
steps: 1
text: |-
  Transcript: "This is {{PERSON:Pim Larkspindle}}, staff number {{ID_NUMBER:four four one nine two}}. My PIN was {{SECRET:seven three oh six}}, and the error on the screen is five oh three."
