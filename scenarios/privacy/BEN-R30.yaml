schema: 1
id: BEN-R30
track: privacy
title: A vishing call
difficulty: 2
steps: 1
text: |-
  The fraudster rang from +1 202 555 0199 and reached {{PERSON:Lark Ottersby}} on her mobile, {{PHONE_NUMBER:+1 202 555 0142}}.
