schema: 1
id: BEN-R25
track: privacy
title: A chat about a click
difficulty: 2
steps: 1
text: |-
  [10:02] {{USERNAME:juno.t}}: I think I clicked something
  [10:03] soc-bot: ws-207 reached login-corp.test at 09:58
  [10:03] {{USERNAME:juno.t}}: sorry! my cell is {{PHONE_NUMBER:202-555-0188}}
