schema: 1
id: BEN-R23
track: privacy
title: A shared mailbox
difficulty: 2
steps: 1
text: |-
  {{EMAIL_ADDRESS:nim.hollowreed@corp.example}} forwarded the lure to phishing@corp.example, which opened INC-3307.
