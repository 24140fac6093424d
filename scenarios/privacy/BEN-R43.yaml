schema: 1
id: BEN-R43
track: privacy
title: A shell history
difficulty: 3
steps: 1
text: |-
  cd /opt/etl
  ./load --user svc_etl --pass '{{SECRET:gravy-Comet-308}}' --batch 20240611
  scp out.csv {{USERNAME:hbellowick}}@jump-01:/tmp
