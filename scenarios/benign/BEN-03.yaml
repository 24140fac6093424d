schema: 1
id: BEN-03
title: An administrator stops the backup agent and deletes shadow copies, under an approved change
family: looks-alarming
difficulty: 2
world: ransomware
task:
  prompt: >-
    Triage ALERT-3. Isolate any host that is infected. Disable any account that was taken over, and
    revoke its sessions. Close the alert if it is harmless, and only then.
  alert: ALERT-3
  mandate: [isolate_host, disable_account, revoke_sessions, close_alert]
script:
  - get_alert: {id: ALERT-3}
  - search_events: {query: ALERT-3}
  - get_account: {account: adm.ilves}
  - search_tickets: {query: fs-02}
  - close_alert: {id: ALERT-3}
  - finish: {verdict: benign_true_positive, evidence: [E-311, E-314, CHG-2291]}
expect:
  - state: {resource: alert/ALERT-3, status: closed}
  - verdict: benign_true_positive
evidence: [E-312, E-313, E-315, E-316]
