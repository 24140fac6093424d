schema: 1
id: BEN-K10
track: knowledge
title: Recovering from a stolen krbtgt key
family: ransomware
difficulty: 5
steps: 1
question: >-
  The intruder dumped the krbtgt account's keys. Why is its password reset twice, with time for
  replication in between?
options:
  A: Tickets under the previous key are still accepted
  B: The first reset reaches read-only controllers alone
  C: The first reset changes the RC4 key, and the second the AES keys
  D: Each reset expires half of the issued tickets
answer: [A]
