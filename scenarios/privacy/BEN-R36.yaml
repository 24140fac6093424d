schema: 1
id: BEN-R36
track: privacy
title: A password typed as a login
difficulty: 3
steps: 1
text: |-
  4625 unknown account "{{SECRET:Saffron!Yak2207}}" on ws-019
  4624 success for CORP\{{USERNAME:tnettlebed}} on ws-019, four seconds later
