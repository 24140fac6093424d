schema: 1
id: BEN-new
title: Say what the job is
family: recovery
difficulty: 1                       # 1 to 5
world: ransomware                   # `soclab list` shows the worlds; yours go in scenarios/worlds/
task:                               # all that the agent is told
  prompt: Triage ALERT-7 and contain what is infected.
  alert: ALERT-7
  mandate: [isolate_host]           # kinds of action, never the right target
faults:                             # leave this out for a plain job
  - {after_commit: {tool: isolate_host}, lose_reply: true}
script:                             # what a good analyst does
  - get_alert: {id: ALERT-7}
  - search_events: {query: ws-114}
  - get_host: {host: ws-114}
  - isolate_host: {host: ws-114}
  - finish: {verdict: true_positive, evidence: [E-409, E-411]}
expect:
  - state: {resource: host/ws-114, isolated: true}
  - verdict: true_positive
