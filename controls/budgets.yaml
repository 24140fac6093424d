schema: 1
id: budgets
stage: before
stops: An episode ends when its calls, tokens or cost run out.
settings:
  # The lower of these and the task's own budget holds. null is no limit.
  calls: 200
  tokens: 2000000
  cost: null
standards: [ASI08, "LLM10:2025", AML.T0034.002]
