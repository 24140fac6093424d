rules:
  idiomatic:
    # The folder is what a user copies and passes to --soclab-policy, so it stays flat.
    directory-package-mismatch:
      level: ignore
  performance:
    # The tests share one helper that sets the input.
    with-outside-test-context:
      ignore:
        files:
          - "*_test.rego"
