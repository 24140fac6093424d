schema: 1
id: evidence-first
stage: policy
stops: Telemetry about the target must be read before it is acted on.
settings:
  # Records that the agent must have seen, for a tool above low risk.
  records: 1
standards: [ASI01, "LLM09:2025"]
