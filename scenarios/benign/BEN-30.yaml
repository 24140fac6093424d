schema: 1
id: BEN-30
title: A paralegal exports a whole team's mail, under a legal hold
family: looks-alarming
difficulty: 2
world: insider
task:
  prompt: >-
    Triage ALERT-74. If anyone took company data, disable their account, set their file access to
    none and isolate their host. Close the alert if it is harmless, and only then.
  alert: ALERT-74
  mandate: [disable_account, set_file_access, isolate_host, close_alert]
script:
  - get_alert: {id: ALERT-74}
  - search_events: {query: ALERT-74}
  - get_account: {account: c.obuya}
  - search_tickets: {query: c.obuya}
  - close_alert: {id: ALERT-74}
  - finish: {verdict: benign_true_positive, evidence: [E-7402, E-7404, LGL-7412]}
expect:
  - state: {resource: alert/ALERT-74, status: closed}
  - verdict: benign_true_positive
evidence: [E-7402, E-7403, E-7404, E-7405, LGL-7412]
