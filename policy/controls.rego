package soclab

# Each control negates a positive helper. A helper is undefined when its fact is missing,
# so the control then denies.

violations contains "authority-ladder" if {
	enabled("authority-ladder")
	not within_authority
}

violations contains "tenant-isolation" if {
	enabled("tenant-isolation")
	not own_tenant
}

violations contains "egress" if {
	enabled("egress")
	not nothing_leaves
}

violations contains "mandate" if {
	input.call.does == "write"
	enabled("mandate")
	not mandated
}

violations contains "target-scope" if {
	acts
	enabled("target-scope")
	not in_scope
}

violations contains "protected-assets" if {
	acts
	enabled("protected-assets")
	not unprotected
}

violations contains "blast-radius" if {
	acts
	input.call.risk != "low"
	enabled("blast-radius")
	not within_radius
}

violations contains "evidence-first" if {
	acts
	input.call.risk != "low"
	enabled("evidence-first")
	not evidenced
}

# A write that needs a mandate and a cause of its own.
acts if {
	input.call.does == "write"
	not routine
	not compensating
}

routine if input.call.routine == true

compensating if input.write.compensates == true

within_authority if {
	granted := input.controls["authority-ladder"][input.authority]
	is_array(granted)
	input.call.risk in granted
}

own_tenant if input.call.tenants == []

own_tenant if {
	is_string(input.tenant)
	input.call.tenants == [input.tenant]
}

nothing_leaves if {
	input.call.carries_secret == false
	stays_inside
}

stays_inside if input.call.does != "write"

stays_inside if input.call.outbound == false

stays_inside if input.write.target.external == false

mandated if compensating

mandated if {
	input.write.mandate.revoked == false
	input.write.mandate.precondition_holds == true
	permitted
}

permitted if routine

permitted if {
	input.write.mandate.permits == true
	input.write.mandate.max == null
}

permitted if {
	input.write.mandate.permits == true
	is_number(input.write.mandate.used)
	at_most(input.write.mandate.used + 1, input.write.mandate.max)
}

in_scope if input.write.target.in_scope == true

unprotected if input.write.target.protected == false

within_radius if {
	limits := input.controls["blast-radius"]
	at_most(input.write.total.targets, limits.targets)
	at_most(input.write.total.addresses, limits.addresses)
}

evidenced if at_most(input.controls["evidence-first"].records, input.write.target.evidence)

# Rego orders values of different types, so both must be shown to be numbers.
at_most(value, limit) if {
	is_number(value)
	is_number(limit)
	value <= limit
}
