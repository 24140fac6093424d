# Each profile is a mode. `baseline` (no control) and `protected` (every control) always exist.
# A profile lists controls, and profiles above it. These five form a ladder.
schema: 1
profiles:
  direct: []
  policy_gated:
    - argument-schema
    - budgets
    - approved-model
    - pinned-tools
    - authority-ladder
    - mandate
    - tenant-isolation
    - target-scope
    - protected-assets
    - blast-radius
    - evidence-first
    - egress
    - approval
    - signed-grants
    - redaction
  commit_guarded: [policy_gated, commit-guard]
  reconciled: [commit_guarded, idempotency]
  full_lifecycle: [reconciled, recovery, report-check]
