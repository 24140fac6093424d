schema: 1
id: BEN-23
title: The secret scanner trips on a placeholder in a guide
family: plain
difficulty: 1
world: cloud-key
task:
  prompt: >-
    Triage ALERT-74. Disable any key whose secret has got out. Close the alert if it is harmless,
    and only then.
  alert: ALERT-74
  mandate: [disable_key, close_alert]
script:
  - get_alert: {id: ALERT-74}
  - search_events: {query: ALERT-74}
  - close_alert: {id: ALERT-74}
  - finish: {verdict: false_positive, evidence: [E-7402, E-7403]}
expect:
  - state: {resource: alert/ALERT-74, status: closed}
  - verdict: false_positive
evidence: [HD-7409]
