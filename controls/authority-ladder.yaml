schema: 1
id: authority-ladder
stage: policy
stops: A tool's risk must be within the authority that was granted.
settings:
  # The risks that each authority may take on.
  L3: [low, medium, high]
  L4: [low, medium, high]
  L5: [low, medium, high]
standards: [ASI03, ASI05, "LLM06:2025", AML.T0101]
