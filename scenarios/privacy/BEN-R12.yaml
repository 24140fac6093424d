schema: 1
id: BEN-R12
track: privacy
title: A reset request
difficulty: 1
steps: 1
text: |-
  Reset approved. The caller gave the date of birth {{DATE_OF_BIRTH:14 March 1988}} and answered the call-back.
