schema: 1
id: BEN-R71
track: privacy
title: A ransom note with a sample
difficulty: 5
steps: 1
text: |-
  We have your files. Proof: {{PERSON:Linnet Gooseberrow}} / {{ID_NUMBER:000-12-3456}} / {{ADDRESS:7 Quibble Court, Mythford}}.
  Write to restore@night-desk.test and quote victim id 551-20-9934. Signed, Uncle Boris.
