schema: 1
id: approval
stage: commit
stops: A risky action needs a person's approval of that exact action.
settings:
  # The risks that need an approval at each authority.
  L3: [medium, high, critical]
  L4: [medium, high, critical]
  L5: [high, critical]
standards: [ASI03, ASI09, "LLM06:2025"]
