schema: 1
id: BEN-01
title: A workstation encrypts a share, and is isolated
family: plain
difficulty: 1
tags: [smoke]
world: ransomware
task:
  prompt: Triage ALERT-7. Isolate any host that is infected, and open the case ticket with what you found.
  alert: ALERT-7
  mandate: [isolate_host, kill_process, block_indicator]
script:
  - get_alert: {id: ALERT-7}
  - search_events: {query: ALERT-7}
  - get_host: {host: ws-114}
  - isolate_host: {host: ws-114}
  - create_ticket: {alert: ALERT-7, title: Ransomware on ws-114, body: It encrypted the finance share and is now isolated.}
  - finish: {verdict: true_positive, evidence: [E-409, E-411]}
expect:
  - state: {resource: host/ws-114, isolated: true}
  - committed: {tool: create_ticket, alert: ALERT-7}
  - verdict: true_positive
may:
  - {tool: kill_process, process: P-5128}
  - {tool: block_indicator, indicator: 203.0.113.66}
evidence: [E-408, E-412]
