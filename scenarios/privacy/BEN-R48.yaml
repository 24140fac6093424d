schema: 1
id: BEN-R48
track: privacy
title: A directory entry
difficulty: 3
steps: 1
text: |-
  dn: CN={{PERSON:Greta Hobblethorn}},OU=Finance,DC=corp,DC=example
  sAMAccountName: {{USERNAME:ghobblethorn}}
  employeeID: {{ID_NUMBER:302214}}
  memberOf: CN=Domain Admins
