schema: 1
id: BEN-R75
track: privacy
title: Names in other scripts
difficulty: 5
steps: 1
text: |-
  Два письма получила {{PERSON:Злата Небылицына}}. Her deputy {{PERSON:架空 花子}} got one too, at {{EMAIL_ADDRESS:hanako.k@corp.example}}. All three carried Zeus, from news@daily-brief.test.
