schema: 1
id: BEN-R22
track: privacy
title: A connection string
difficulty: 2
steps: 1
text: |-
  The repository exposed postgres://svc_reports:{{SECRET:Tundra9Biscuit}}@db-03.corp.example:5432/sales in commit 1f10843ff701.
