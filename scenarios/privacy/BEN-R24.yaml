schema: 1
id: BEN-R24
track: privacy
title: A home connection
difficulty: 2
steps: 1
text: |-
  {{PERSON:Sable Winterpocket}} confirmed that {{IP_ADDRESS:198.51.100.23}} is her home broadband. The VPN gateway 10.8.0.1 saw nothing odd.
