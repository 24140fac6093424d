schema: 1
id: BEN-R78
track: privacy
title: A password that looks like an indicator
difficulty: 5
steps: 1
text: |-
  {{PERSON:Fenwick Drizzlecombe}} admits that his password was {{SECRET:CVE-2019-kitten!}}, which he chose in the week that we patched CVE-2019-0708. It was sprayed from 203.0.113.77.
