schema: 1
id: BEN-R18
track: privacy
title: The headers of a lure
difficulty: 2
steps: 1
text: |-
  From: billing@invoice-portal.test
  To: {{PERSON:Cleo Varnishby}} <{{EMAIL_ADDRESS:cleo.varnishby@corp.example}}>
  Subject: Overdue invoice 88213
  X-Verdict: phishing
