"""The engines that evaluate a Rego policy."""
