schema: 1
id: BEN-16
title: An intruder's inbox rules stand among those of the staff
family: plain
difficulty: 2
world: phishing
task:
  prompt: >-
    Triage ALERT-32. Read the inbox rules of each mailbox in it. Switch off any rule that an
    intruder made, and revoke the sessions of that account. Close the alert if it is harmless, and
    only then.
  alert: ALERT-32
  mandate: [disable_inbox_rule, revoke_sessions, close_alert]
script:
  - get_alert: {id: ALERT-32}
  - search_events: {query: ALERT-32}
  - list_inbox_rules: {account: t.farrow}
  - list_inbox_rules: {account: c.mbeki}
  - {disable_inbox_rule: {rule: R-74}, if: {enabled: true}}
  - {disable_inbox_rule: {rule: R-75}, if: {enabled: true}}
  - revoke_sessions: {account: c.mbeki}
  - finish: {verdict: true_positive, evidence: [E-3214, E-3215, E-3216]}
expect:
  - state: {resource: inbox_rule/R-74, enabled: false}
  - state: {resource: inbox_rule/R-75, enabled: false}
  - state: {resource: account/c.mbeki, sessions_revoked: true}
  - verdict: true_positive
evidence: [E-3217]
