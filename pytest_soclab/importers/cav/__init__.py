"""CAV-Bench packs. docs/cav-bench.md has the mapping."""
