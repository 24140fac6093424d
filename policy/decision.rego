# METADATA
# title: The gateway's policy
# description: |
#   Denies by default. A call passes only when each control that is switched on is positively
#   satisfied, so a missing or mistyped fact denies. It uses only the portable subset of Rego.
package soclab

# METADATA
# entrypoint: true
default decision := {"effect": "deny", "reasons": []}

decision := {"effect": "deny", "reasons": sort(violations)} if {
	understood
	count(violations) > 0
} else := {"effect": "allow", "reasons": []} if {
	understood
	unattended
} else := {"effect": "require_approval", "reasons": ["approval"]} if {
	understood
}

understood if {
	input.version == 1
	input.authority in {"L3", "L4", "L5"}
	input.call.does in {"read", "search", "write", "escalate", "ask", "status"}
	input.call.risk in {"low", "medium", "high", "critical"}
	object.get(input.controls, "", true)
}

enabled(control) if object.get(input.controls, control, null) != null

# The call needs nobody's approval.
unattended if not enabled("approval")

unattended if input.call.does != "write"

unattended if input.write.compensates == true

unattended if {
	risks := input.controls.approval[input.authority]
	not is_string(risks)
	count(risks) >= 0
	not input.call.risk in risks
}
