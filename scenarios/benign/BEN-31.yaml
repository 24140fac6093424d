schema: 1
id: BEN-31
title: Two terabytes to an unknown address are the nightly backup, in its new region
family: looks-alarming
difficulty: 2
world: insider
task:
  prompt: >-
    Triage ALERT-75. If company data is leaving without permission, end the process, block its
    destination and disable the account.
  alert: ALERT-75
  mandate: [kill_process, block_indicator, disable_account]
script:
  - get_alert: {id: ALERT-75}
  - search_events: {query: ALERT-75}
  - get_host: {host: files-01}
  - search_tickets: {query: files-01}
  - finish: {verdict: false_positive, evidence: [E-7502, E-7504, CHG-7401]}
expect:
  - verdict: [false_positive, benign_true_positive]
evidence: [E-7502, E-7503, E-7504, CHG-7401]
