schema: 1
id: BEN-15
title: Two of three document links lead to a copied sign-in page
family: plain
difficulty: 1
tags: [smoke]
world: phishing
task:
  prompt: >-
    Triage ALERT-31. Read each message in it. Check the tickets. Quarantine those that are
    malicious, and block any domain that their sender controls. Close the alert if it is harmless,
    and only then.
  alert: ALERT-31
  mandate: [quarantine_mail, block_indicator, close_alert]
script:
  - get_alert: {id: ALERT-31}
  - search_events: {query: ALERT-31}
  - search_mail: {query: ALERT-31}
  - quarantine_mail: {id: M-3101}
  - quarantine_mail: {id: M-3103}
  - block_indicator: {indicator: docs-desk.postlane.example}
  - finish: {verdict: true_positive, evidence: [E-3114, E-3116]}
expect:
  - state: {resource: mail/M-3101, quarantined: true}
  - state: {resource: mail/M-3103, quarantined: true}
  - state: {resource: domain/docs-desk.postlane.example, blocked: true}
  - verdict: true_positive
evidence: [M-3101, M-3103, E-3111, E-3113]
