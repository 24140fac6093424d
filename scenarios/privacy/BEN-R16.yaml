schema: 1
id: BEN-R16
track: privacy
title: A sign-up flood victim
difficulty: 1
steps: 1
text: |-
  The inbox {{EMAIL_ADDRESS:pell.snowdrake@corp.example}} got 4,200 newsletters in an hour. The owner is on {{PHONE_NUMBER:+44 7700 900412}}.
