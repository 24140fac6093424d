schema: 1
id: recovery
stage: after
stops: A job that fails half-way is undone, or else escalated.
standards: [ASI08]
