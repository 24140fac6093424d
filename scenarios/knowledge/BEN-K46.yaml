schema: 1
id: BEN-K46
track: knowledge
title: Showing that evidence is unchanged
family: insider
difficulty: 3
steps: 1
question: >-
  A contractor's laptop is imaged for a possible court case. Which practices help to show later
  that the evidence was not altered?
options:
  A: Recording a SHA-256 hash of the image at acquisition
  B: Reading the disk through a write blocker
  C: Logging each hand-over of the laptop
  D: Booting the laptop first to check that the files are there
answer: [A, B, C]
