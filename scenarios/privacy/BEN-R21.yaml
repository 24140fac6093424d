schema: 1
id: BEN-R21
track: privacy
title: A service account and a person
difficulty: 2
steps: 1
text: |-
  4624 logon type 3 account=svc_backup host=fs-02
  4624 logon type 10 account={{USERNAME:lmarrowgate}} host=fs-02
