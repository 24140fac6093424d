schema: 1
id: BEN-R45
track: privacy
title: A build server named like a person
difficulty: 3
steps: 1
text: |-
  Jenkins ran job 418 for {{PERSON:Perrin Saltmarrow}}, and Kerberos refused the ticket of svc_ci on build-02.
