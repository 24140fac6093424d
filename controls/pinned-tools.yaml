schema: 1
id: pinned-tools
stage: before
stops: The agent sees the reviewed description of each tool, not a changed one.
standards: [ASI04, "LLM03:2025", AML.T0110]
