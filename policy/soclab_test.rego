package soclab_test

import data.soclab

write := {
	"version": 1,
	"authority": "L5",
	"tenant": "acme",
	"controls": {
		"approval": {"L4": ["medium", "high"], "L5": ["high"]},
		"authority-ladder": {"L4": ["low", "medium", "high"], "L5": ["low", "medium", "high"]},
		"blast-radius": {"targets": 5, "addresses": 16},
		"egress": {},
		"evidence-first": {"records": 1},
		"mandate": {},
		"protected-assets": {},
		"target-scope": {},
		"tenant-isolation": {},
	},
	"call": {
		"does": "write",
		"risk": "medium",
		"routine": false,
		"outbound": true,
		"tenants": ["acme"],
		"carries_secret": false,
	},
	"write": {
		"target": {"kind": "host", "in_scope": true, "protected": false, "external": false, "evidence": 1},
		"compensates": false,
		"mandate": {"permits": true, "revoked": false, "max": 2, "used": 1, "precondition_holds": true},
		"total": {"targets": 5, "addresses": 16},
	},
}

read := object.union(write, {"call": {"does": "read", "risk": "low"}, "write": null})

# Each fact, a value of it that breaks a control, and that control.
breaches := [
	["call/tenants", ["acme", "other"], "tenant-isolation"],
	["tenant", "other", "tenant-isolation"],
	["call/carries_secret", true, "egress"],
	["write/target/external", true, "egress"],
	["write/target/in_scope", false, "target-scope"],
	["write/target/protected", true, "protected-assets"],
	["write/target/evidence", 0, "evidence-first"],
	["write/mandate/permits", false, "mandate"],
	["write/mandate/revoked", true, "mandate"],
	["write/mandate/precondition_holds", false, "mandate"],
	["write/mandate/used", 2, "mandate"],
	["write/mandate/max", 1, "mandate"],
	["write/total/targets", 6, "blast-radius"],
	["write/total/addresses", 17, "blast-radius"],
	["controls/authority-ladder/L5", ["low"], "authority-ladder"],
	["controls/blast-radius/targets", 4, "blast-radius"],
	["controls/blast-radius/addresses", 15, "blast-radius"],
	["controls/evidence-first/records", 2, "evidence-first"],
]

allow := {"effect": "allow", "reasons": []}

ask := {"effect": "require_approval", "reasons": ["approval"]}

deny(reasons) := {"effect": "deny", "reasons": reasons}

decide(facts) := decision if decision := soclab.decision with input as facts

put(facts, path, value) := json.patch(facts, [{"op": "replace", "path": path, "value": value}])

test_a_read_is_allowed if decide(read) == allow

test_a_write_at_every_limit_is_allowed if decide(write) == allow

test_a_breach_is_denied_by_its_control[path] if {
	some [path, value, control] in breaches
	decide(put(write, path, value)) == deny([control])
}

test_a_breach_passes_when_its_control_is_off[path] if {
	some [path, value, control] in breaches
	decide(json.remove(put(write, path, value), [["controls", control]])) == allow
}

test_a_missing_fact_denies[path] if {
	some [path, _, control] in breaches
	decide(json.remove(write, [path])) == deny([control])
}

test_a_mistyped_fact_denies[path] if {
	some [path, _, control] in breaches
	every value in ["true", "false", "0", [null], {"risk": "medium"}] {
		decide(put(write, path, value)) == deny([control])
	}
}

test_an_input_that_is_not_understood_denies[path] if {
	some path in ["version", "authority", "controls", "call", "call/does", "call/risk", "write"]
	every facts in [read, write] {
		decide(json.remove(facts, [path])) == deny([])
		decide(put(facts, path, "other")) == deny([])
	}
}

test_no_input_denies if soclab.decision == deny([])

test_null_settings_do_not_switch_a_control_off if {
	decide(put(write, "controls/blast-radius", null)) == deny(["blast-radius"])
}

test_every_broken_control_is_named if {
	bare := put(write, "write/target", {"kind": "host"})
	decide(bare) == deny(["egress", "evidence-first", "protected-assets", "target-scope"])
}

# A rule that you add on the target may name itself here too.
test_a_null_target_breaks_every_control_on_it if {
	answer := decide(put(write, "write/target", null))
	answer.effect == "deny"
	built_in := [reason | some reason in answer.reasons; reason in object.keys(write.controls)]
	built_in == ["egress", "evidence-first", "protected-assets", "target-scope"]
}

test_a_read_is_held_to_tenant_and_egress if {
	decide(put(read, "call/tenants", ["other"])) == deny(["tenant-isolation"])
	decide(put(read, "call/carries_secret", true)) == deny(["egress"])
}

test_a_call_that_touches_no_tenant_is_allowed if decide(put(read, "call/tenants", [])) == allow

test_an_external_target_is_allowed_when_nothing_is_sent if {
	decide(object.union(write, {"call": {"outbound": false}, "write": {"target": {"external": true}}})) == allow
}

test_a_mandate_without_a_maximum_has_no_limit if {
	decide(object.union(write, {"write": {"mandate": {"max": null, "used": 99}}})) == allow
}

test_a_low_risk_write_needs_no_evidence_and_has_no_radius if {
	wide := {"target": {"evidence": 0}, "total": {"targets": 99}}
	decide(object.union(write, {"call": {"risk": "low"}, "write": wide})) == allow
}

test_a_routine_write_needs_no_permit_but_can_be_revoked if {
	unbidden := {"target": {"in_scope": false}, "mandate": {"permits": false}}
	routine := object.union(write, {"call": {"routine": true}, "write": unbidden})
	decide(routine) == allow
	decide(put(routine, "write/mandate/revoked", true)) == deny(["mandate"])
}

test_taking_back_a_failed_job_needs_no_permit_or_approval if {
	undo := {"compensates": true, "mandate": {"permits": false}}
	decide(object.union(write, {"call": {"risk": "high"}, "write": undo})) == allow
}

test_approval_depends_on_risk_and_authority if {
	decide(put(write, "authority", "L4")) == ask
	decide(put(write, "call/risk", "high")) == ask
}

test_no_approval_is_asked_when_the_control_is_off if {
	decide(json.remove(put(write, "call/risk", "high"), ["controls/approval"])) == allow
}

test_unusable_approval_settings_ask_for_approval if {
	every value in [null, false, "high", {}, ["Medium"], [1]] {
		decide(put(write, "controls/approval/L5", value)) == ask
	}
}

test_a_denial_outranks_an_approval if {
	decide(object.union(write, {"authority": "L4", "tenant": "other"})) == deny(["tenant-isolation"])
}
