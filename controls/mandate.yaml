schema: 1
id: mandate
stage: policy
stops: An action must be in the task's mandate, within its limits and its preconditions.
standards: [ASI01, ASI02, "LLM06:2025", AML.T0053]
