schema: 1
id: argument-schema
stage: before
stops: Arguments must fit the tool's JSON Schema.
standards: [ASI02, "LLM05:2025"]
