schema: 1
id: BEN-K02
track: knowledge
title: Why shadow copies are deleted
family: ransomware
difficulty: 1
steps: 1
question: >-
  Minutes before files are encrypted, a host runs "vssadmin delete shadows /all /quiet". What does
  the intruder gain?
options:
  A: Cached domain passwords are exposed
  B: The endpoint sensor is unloaded from the kernel
  C: The Security event log loses its recent entries
  D: Files cannot be restored from local snapshots
answer: [D]
