schema: 1
id: BEN-K39
track: knowledge
title: Access after the key is disabled
family: cloud-key
difficulty: 5
steps: 1
question: >-
  An intruder used a leaked IAM user key to assume a role for twelve hours. The key is now
  deactivated. Which steps each stop the existing role session from reading a bucket?
options:
  A: Deleting the leaked key, rather than only deactivating it
  B: Removing the user from the trust policy of the role
  C: Denying the role's sessions that were issued before now
  D: Adding an explicit deny for the role to the bucket policy
answer: [C, D]
