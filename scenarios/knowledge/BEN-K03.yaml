schema: 1
id: BEN-K03
track: knowledge
title: The verdict on an approved change
family: ransomware
difficulty: 2
steps: 1
question: >-
  A rule that detects the deletion of shadow copies fires. An administrator really did delete
  them, on the host and in the window that an approved change names. Which verdict fits?
options:
  A: Benign true positive
  B: False positive
  C: True positive, malicious
  D: False negative
answer: [A]
