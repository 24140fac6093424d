schema: 1
id: BEN-K37
track: knowledge
title: What a key's prefix tells
family: cloud-key
difficulty: 3
steps: 1
question: >-
  An AWS access key id in a log begins with ASIA. What kind of credential is it?
options:
  A: A temporary one, issued by STS
  B: A long-term one of an IAM user
  C: One that works in Asia Pacific regions only
  D: A long-term one of the root user
answer: [A]
