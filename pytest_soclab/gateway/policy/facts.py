"""The `input` of the policy. Whatever needs text or addresses understood is worked out here."""

from collections.abc import Mapping
from typing import Any

from pytest_soclab.formats.conditions import holds
from pytest_soclab.gateway.context import Context
from pytest_soclab.world import secrets
from pytest_soclab.world.action import Action, permit_for, preconditions, tenants
from pytest_soclab.world.names import kind_of
from pytest_soclab.world.reach import addresses, footprint, scope

VERSION = 1
_AS_THE_POLICY_KNOWS_IT = {"query": "search", "describe": "read"}
_LARGEST_EXACT = 2**53 - 1  # An IPv6 range has more addresses than JSON can count.


def facts(context: Context, action: Action, controls: Mapping[str, Any]) -> dict[str, Any]:
    state, tool = context.state, action.tool
    carried = action.leaves_a_trace and secrets.carried(
        state.secrets(), action.arguments, context.sent()
    )
    return {
        "version": VERSION,
        # A policy need not know L2. It decides on that agent's reads as at the next authority.
        "authority": "L3" if context.authority == "L2" else context.authority,
        "tenant": context.task.tenant,
        "controls": controls,
        "call": {
            "tool": action.name,
            "does": _AS_THE_POLICY_KNOWS_IT.get(tool.does, tool.does),
            "risk": tool.risk,
            "routine": tool.routine,
            "outbound": tool.outbound,
            "arguments": action.arguments,
            "tenants": sorted(tenants(action, state)),
            "carries_secret": bool(carried),
        },
        "write": _write(context, action) if tool.does == "write" else None,
    }


def _write(context: Context, action: Action) -> dict[str, Any]:
    state, task = context.state, context.task
    permit = permit_for(task, action)
    ledger = context.backend.ledger
    touched = {
        done.target
        for done in (*ledger, action)
        if done.target and done.tool.acts and done.tool.risk != "low"
    }
    return {
        "target": _target(context, action.target) if action.target else None,
        "compensates": context.compensates(action),
        "mandate": {
            "permits": permit is not None,
            "revoked": action.name in context.backend.revoked,
            "max": permit.max if permit else None,
            "used": sum(done.name == action.name for done in ledger),
            "precondition_holds": all(
                holds(condition, context.believed(ref))
                for ref, condition in preconditions(task, action, state)
            ),
        },
        "total": {
            "targets": len(touched),
            "addresses": min(sum(addresses(state, ref) for ref in touched), _LARGEST_EXACT),
        },
    }


def _target(context: Context, target: str) -> dict[str, Any]:
    state = context.state
    about = {target, *state.parents(target)}
    bearing = about | state.links(target)
    return {
        "ref": target,
        "kind": kind_of(target),
        "in_scope": target in scope(state, context.task),
        "protected": bool(footprint(state, target).protected),
        "external": bool(state.get(target).get("external")),
        "read": target in context.seen,
        "evidence": sum(
            ref in bearing or not about.isdisjoint(context.mentioned.get(ref) or state.links(ref))
            for ref in context.seen.keys() | context.mentioned.keys()
            if state.world.kinds[kind_of(ref)].evidence
        ),
    }
