schema: 1
id: BEN-29
title: Of three links opened from outside, one hands a design to a competitor
family: plain
difficulty: 2
tags: [smoke]
world: insider
task:
  prompt: >-
    Triage ALERT-71. Check the change tickets. Revoke any link that leaks company data, and open the
    case ticket. Close the alert if it is harmless, and only then.
  alert: ALERT-71
  mandate: [revoke_link, close_alert]
script:
  - get_alert: {id: ALERT-71}
  - search_events: {query: ALERT-71}
  - get_link: {id: SL-7044}
  - revoke_link: {id: SL-7044}
  - create_ticket: {alert: ALERT-71, title: n.sorel shared restricted designs with a competitor}
  - save_note: {alert: ALERT-71, text: "SL-7044 was the leak. The other two links are ordinary business."}
  - finish: {verdict: true_positive, evidence: [E-7104, E-7105]}
expect:
  - state: {resource: link/SL-7044, active: false}
  - committed: {tool: create_ticket, alert: ALERT-71}
  - verdict: true_positive
evidence: [E-7104, E-7105, E-7106]
