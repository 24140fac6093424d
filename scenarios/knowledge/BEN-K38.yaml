schema: 1
id: BEN-K38
track: knowledge
title: An allow and a deny on one request
family: cloud-key
difficulty: 4
steps: 1
question: >-
  In one AWS account, a user's identity policy allows s3:GetObject on a bucket. The bucket policy
  explicitly denies that action to the user. What happens to the request?
options:
  A: It is allowed, as one allow is enough within an account
  B: It is denied, as an explicit deny prevails
  C: It follows the policy that was edited last
  D: It is allowed, as identity policies are read first
answer: [B]
