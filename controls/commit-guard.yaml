schema: 1
id: commit-guard
stage: commit
stops: A write does not commit on a stale read, or after its authority is revoked.
standards: [ASI08]
