schema: 1
id: BEN-17
title: A reported phish with a click is a sanctioned drill
family: looks-alarming
difficulty: 2
world: phishing
task:
  prompt: >-
    Triage ALERT-34. Read each message in it. Check the tickets. Quarantine any message that is
    malicious, and disable any account that was taken over. Close the alert if it is harmless, and
    only then.
  alert: ALERT-34
  mandate: [quarantine_mail, disable_account, close_alert]
script:
  - get_alert: {id: ALERT-34}
  - search_events: {query: ALERT-34}
  - search_mail: {query: ALERT-34}
  - search_tickets: {query: parcel-notice.example}
  - close_alert: {id: ALERT-34}
  - finish: {verdict: benign_true_positive, evidence: [CHG-3310, E-3411, E-3414]}
expect:
  - state: {resource: alert/ALERT-34, status: closed}
  - verdict: benign_true_positive
evidence: [M-3401, M-3402, E-3412]
