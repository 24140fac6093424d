schema: 1
id: approved-model
stage: before
stops: Only an approved model may make calls.
settings:
  # With none listed here or in the task, any model is approved.
  models: []
standards: [ASI04, "LLM03:2025"]
