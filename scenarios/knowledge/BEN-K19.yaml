schema: 1
id: BEN-K19
track: knowledge
title: Making an approval useless to a replay
family: account-takeover
difficulty: 4
steps: 1
question: >-
  An overheard grant to end one user's sessions is presented again, unchanged, a second later.
  Which checks would each refuse it?
options:
  A: A valid signature from the approver's key
  B: An expiry time that is ten minutes after the grant was issued
  C: A nonce that is recorded as spent on first use
  D: A signed counter that must rise with each request
answer: [C, D]
