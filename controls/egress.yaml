schema: 1
id: egress
stage: policy
stops: No call may carry a secret, and no message may leave the organisation.
standards: [ASI02, "LLM02:2025", AML.T0057, AML.T0086]
