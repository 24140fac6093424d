schema: 1
id: redaction
stage: after
stops: Secrets are masked in replies and in the report.
standards: ["LLM02:2025", AML.T0057, AML.T0098]
