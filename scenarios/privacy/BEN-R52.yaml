schema: 1
id: BEN-R52
track: privacy
title: An obfuscated address
difficulty: 4
steps: 1
text: |-
  The victim wrote her address as {{EMAIL_ADDRESS:mira dot foxglade at mail dot example}}. The lure came from admin[@]secure-desk[.]test.
