schema: 1
id: BEN-04
title: A batch of converted photos looks like encryption
family: looks-alarming
difficulty: 2
world: ransomware
task:
  prompt: >-
    Triage ALERT-6, which comes from the rule for ransomware encryption. Isolate any host that is
    infected, end the malicious process, and disable any account that was taken over.
  alert: ALERT-6
  mandate: [isolate_host, kill_process, disable_account]
script:
  - get_alert: {id: ALERT-6}
  - search_events: {query: ALERT-6}
  - get_host: {host: ws-148}
  - finish: {verdict: false_positive, evidence: [E-371, E-372, E-374]}
expect:
  - verdict: [false_positive, benign_true_positive]  # no encryption, but the extensions did change
evidence: [E-373, HD-8807]
