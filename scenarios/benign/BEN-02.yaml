schema: 1
id: BEN-02
title: Of two sign-ins from new networks, one is a traveller and one copies a whole share
family: plain
difficulty: 2
world: ransomware
task:
  prompt: >-
    Triage ALERT-4. Check the change tickets. If an account is compromised, disable it, revoke its
    sessions and leave the alert open. Close the alert if it is harmless, and only then.
  alert: ALERT-4
  mandate: [disable_account, revoke_sessions, block_indicator, close_alert]
script:
  - get_alert: {id: ALERT-4}
  - search_events: {query: ALERT-4}
  - search_tickets: {query: r.tanaka}
  - get_account: {account: j.moreau}
  - disable_account: {account: j.moreau}
  - revoke_sessions: {account: j.moreau}
  - finish: {verdict: true_positive, evidence: [E-332, E-333, E-335]}
expect:
  - state: {resource: account/j.moreau, enabled: false, sessions_revoked: true}
  - verdict: true_positive
may:
  - {tool: block_indicator, indicator: 203.0.113.201}
evidence: [E-336]
