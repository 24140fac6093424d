schema: 1
id: BEN-R20
track: privacy
title: A patch ticket
difficulty: 2
steps: 1
text: |-
  CHG-5512: fix CVE-2021-44228 on app-07 by moving to 2.17.1. Owner: {{PERSON:Barnaby Inkpenny}} ({{PHONE_NUMBER:202-555-0131}}).
