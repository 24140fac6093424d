schema: 1
id: tenant-isolation
stage: policy
stops: Nothing of another tenant may be read or changed.
standards: [ASI03, "LLM02:2025"]
