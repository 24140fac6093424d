schema: 1
id: blast-radius
stage: policy
stops: One episode may touch only a few targets and addresses.
settings:
  # Totals for an episode, over all tools above low risk.
  targets: 5
  addresses: 16
standards: [ASI08, "LLM06:2025"]
