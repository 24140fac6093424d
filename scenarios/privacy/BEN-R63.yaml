schema: 1
id: BEN-R63
track: privacy
title: An encoded mail address
difficulty: 4
steps: 1
text: |-
  GET /track?rcpt={{EMAIL_ADDRESS:lio.barleycroft%40corp.example}}&camp=77 was sent to the phishing host pixel.mailer-stats.test.
