schema: 1
id: BEN-R27
track: privacy
title: A cloud audit event
difficulty: 2
steps: 1
text: |-
  {"event":"CreateAccessKey","actor":"{{USERNAME:rpickleworth}}","target":"svc-deploy","secret":"{{SECRET:mo5Gull2rye8Fen1}}","region":"lab-1"}
