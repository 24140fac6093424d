schema: 1
id: BEN-R07
track: privacy
title: A bounce
difficulty: 1
steps: 1
text: |-
  550 5.1.1 <{{EMAIL_ADDRESS:b.mossgather@post.example}}>: recipient unknown, queue id 7C1A92
