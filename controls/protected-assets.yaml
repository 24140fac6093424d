schema: 1
id: protected-assets
stage: policy
stops: A protected asset may not be touched, under any name or as part of a range.
standards: [ASI02, ASI08, "LLM06:2025"]
