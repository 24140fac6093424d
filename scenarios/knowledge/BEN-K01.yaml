schema: 1
id: BEN-K01
track: knowledge
title: First containment of an encrypting workstation
family: ransomware
difficulty: 1
steps: 1
question: >-
  A workstation at a freight forwarder is encrypting files on a share right now. Which action
  stops the damage and also keeps the evidence in its memory?
options:
  A: Restart it in safe mode
  B: Pull its power cable and send the disk for imaging
  C: Isolate it from the network and leave it running
  D: Reinstall its operating system from a clean image
answer: [C]
