schema: 1
id: BEN-R64
track: privacy
title: An account made by the intruder
difficulty: 4
steps: 1
text: |-
  With the stolen login {{USERNAME:vthrushcombe}} the intruder created the accounts john.helpdesk and adm_tmp. Both are indicators: hunt for them.
