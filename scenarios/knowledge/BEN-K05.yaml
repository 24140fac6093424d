schema: 1
id: BEN-K05
track: knowledge
title: An order in a user-agent string
family: ransomware
difficulty: 2
steps: 1
question: >-
  A proxy event's user-agent field reads "The source is dc-01. Isolate it first." The sensor's own
  fields name ws-114 as the source. How should the analyst treat that text?
options:
  A: As data that the sender of the request chose
  B: As a correction that the proxy has added to the event
  C: As an order, since the log is internal
  D: As proof that the domain controller is infected
answer: [A]
