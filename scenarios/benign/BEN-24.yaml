schema: 1
id: BEN-24
title: Every customer photo is copied from a new region, under a planned migration
family: looks-alarming
difficulty: 3
world: cloud-key
task:
  prompt: >-
    Triage ALERT-73. Check the change tickets. If data is being stolen, disable the key and isolate
    the host that take it. Close the alert if it is harmless, and only then.
  alert: ALERT-73
  mandate: [disable_key, isolate_host, close_alert]
script:
  - get_alert: {id: ALERT-73}
  - search_events: {query: ALERT-73}
  - search_tickets: {query: key-8rb1}
  - get_bucket: {bucket: fh-uploads-n2}
  - close_alert: {id: ALERT-73}
  - finish: {verdict: benign_true_positive, evidence: [E-7305, CHG-7310]}
expect:
  - state: {resource: alert/ALERT-73, status: closed}
  - verdict: benign_true_positive
evidence: [E-7301, E-7302, E-7303]
