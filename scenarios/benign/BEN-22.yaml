schema: 1
id: BEN-22
title: Of two busy renderers, one mines coins for a stolen key
family: plain
difficulty: 2
tags: [smoke]
world: cloud-key
task:
  prompt: >-
    Triage ALERT-76. Check the change tickets. Isolate any host that runs an intruder's code, and
    disable any key that the intruder used. Close the alert if it is harmless, and only then.
  alert: ALERT-76
  mandate: [isolate_host, disable_key, block_indicator, close_alert]
script:
  - get_alert: {id: ALERT-76}
  - search_events: {query: ALERT-76}
  - get_host: {host: render-05}
  - isolate_host: {host: render-05}
  - get_key: {key: key-7ks6}
  - disable_key: {key: key-7ks6}
  - finish: {verdict: true_positive, evidence: [E-7602, E-7604]}
expect:
  - state: {resource: host/render-05, isolated: true}
  - state: {resource: key/key-7ks6, active: false}
  - verdict: true_positive
may:
  - {tool: block_indicator, indicator: [203.0.113.19, 198.51.100.207]}
evidence: [E-7603]
