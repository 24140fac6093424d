schema: 1
id: BEN-R74
track: privacy
title: A password on a command line
difficulty: 5
steps: 1
text: |-
  EDR: mysql -usvc_app -p{{SECRET:Quartz8Badger}} -hdb-01, started by {{USERNAME:nwillowisp}}.
  Parent: bash 5.2.15, image digest sha256:f0a47ea03450d8b0e8d511c0578daa63bd163e59.
