schema: 1
id: BEN-R33
track: privacy
title: Malware with a person's name
difficulty: 3
steps: 1
text: |-
  {{PERSON:Tessaly Brookmantle}} opened the attachment, and Agent Tesla started on ws-311. It sends to exfil@relay-post.test.
