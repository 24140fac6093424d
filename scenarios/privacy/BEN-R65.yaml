schema: 1
id: BEN-R65
track: privacy
title: One name for malware and a person
difficulty: 5
steps: 1
text: |-
  The Melissa macro virus turned up in an old archive. It was found by {{PERSON:Melissa Oakenshaw}}, who says that the Michelangelo sample beside it is inert.
