schema: 1
id: BEN-K58
track: knowledge
title: Authority withdrawn after the approval
family: managed-provider
difficulty: 4
steps: 1
question: >-
  A customer approves isolating a till, and then withdraws the provider's authority before the
  call is made. When must authority be checked for the withdrawal to take effect?
options:
  A: When the alert is assigned
  B: When the approval is requested
  C: When the action commits
  D: When the agent's session starts
answer: [C]
