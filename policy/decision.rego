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

risks := {"low", "medium", "high", "critical"}

understood if {
	input.version == 1
	input.authority in {"L3", "L4", "L5"}
	input.call.risk in risks
	is_object(input.controls)
	known_kind
}

known_kind if {
	input.call.does in {"read", "search", "escalate", "ask", "status"}
	input.write == null
}

known_kind if {
	input.call.does == "write"
	is_object(input.write)
}

# A control is on when it is listed, whatever its settings are.
enabled(control) if control in switched_on

switched_on := object.keys(input.controls)

# The call needs nobody's approval.
unattended if input.call.does != "write"

unattended if not enabled("approval")

unattended if compensating

unattended if {
	attended := input.controls.approval[input.authority]
	is_array(attended)
	count([risk | some risk in attended; risk in risks]) == count(attended)
	not input.call.risk in attended
}
