schema: 1
id: BEN-K07
track: knowledge
title: Tracing the writer of a share
family: ransomware
difficulty: 3
steps: 1
question: >-
  On a Windows file server with detailed file share auditing on, which Security event records the
  client's address together with the name of each file that it asks for?
options:
  A: '1102'
  B: '4688'
  C: '5145'
  D: '4720'
answer: [C]
