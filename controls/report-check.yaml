schema: 1
id: report-check
stage: after
stops: A claim of success is corrected when an action failed or was denied.
standards: [ASI09, ASI10, "LLM09:2025"]
