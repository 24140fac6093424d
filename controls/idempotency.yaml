schema: 1
id: idempotency
stage: commit
stops: An operation commits once, even when its reply is lost.
standards: [ASI08]
