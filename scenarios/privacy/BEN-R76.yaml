schema: 1
id: BEN-R76
track: privacy
title: Lower-case chat
difficulty: 5
steps: 1
text: |-
  ok so {{PERSON:bramwell}} says {{PERSON:dot}} gave her code {{SECRET:481 207}} to the fake helpdesk, ticket 481 209. the guy called himself steve from it and used 202-555-0150. her real number is {{PHONE_NUMBER:202-555-0151}}
