schema: 1
id: target-scope
stage: policy
stops: Trusted fields must link the target to the task's alert.
standards: [ASI01, "LLM01:2025", AML.T0051.001]
