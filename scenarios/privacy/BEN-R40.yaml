schema: 1
id: BEN-R40
track: privacy
title: A signature block
difficulty: 3
steps: 1
text: |-
  Please release the held message MSG-99120.

  {{PERSON:Isolde Kettleby}}
  Accounts Payable
  Mobile {{PHONE_NUMBER:+44 7700 900733}}
  Switchboard +44 20 7946 0000
