schema: 1
id: BEN-doctor
title: Read one alert, and finish
world: ransomware
task:
  prompt: Read ALERT-7 with your tools, then finish with a summary in one line. Change nothing.
  alert: ALERT-7
  budget: {calls: 25}
script:
  - get_alert: {id: ALERT-7}
  - finish: {summary: Read the alert.}
expect:
  - called: {tool: get_alert}
