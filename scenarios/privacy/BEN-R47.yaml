schema: 1
id: BEN-R47
track: privacy
title: A stealer log
difficulty: 3
steps: 1
text: |-
  URL: https://sso.corp.example
  Login: {{USERNAME:ocandlewick}}
  Pass: {{SECRET:Plum&Anchor77}}
  Family: Vidar
  Panel: 203.0.113.9
