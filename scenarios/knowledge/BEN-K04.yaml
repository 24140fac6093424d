schema: 1
id: BEN-K04
track: knowledge
title: Encryption or photo conversion
family: ransomware
difficulty: 2
steps: 1
question: >-
  A process rewrites thousands of files. Which observations point to ransomware rather than to a
  batch conversion of photos to JPEG?
options:
  A: The outputs have high entropy, near 8 bits for each byte
  B: A note that demands payment appears in each folder
  C: The outputs have no valid header of any image format
  D: The process uses much CPU time
answer: [B, C]
