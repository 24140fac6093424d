"""From a stored record to what its agent did, step by step, as a replay needs it."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, cast

from pytest_soclab.agents.replay import Alerted, Listed, Sent, Step
from pytest_soclab.oracles.calls import Call
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.record import events
from pytest_soclab.record.replies import Reply, gathered
from pytest_soclab.toolmap.ids import inverted, swapped
from pytest_soclab.toolmap.view import own_specs

if TYPE_CHECKING:
    from pytest_soclab.toolmap.toolmap import ToolMap


def steps_of(episode: Episode, tool_map: "ToolMap | None") -> Iterator[Step]:
    """`tool_map` is the one that the episode ran with. A built-in agent's names are the lab's."""
    names = None if episode.built_in else tool_map
    own_calls = iter(episode.own_calls)
    # The lab's calls that are still to come, without those that stand for a mapped call.
    mapped = {call for own in episode.own_calls for call in own.calls}
    calls = {call.number: call for call in episode.agent_calls if call not in mapped}
    in_own_call = False
    for event in episode.history:
        match event:
            case events.OwnCall():
                own, in_own_call = next(own_calls), True
                yield Sent(own.tool, own.arguments, own.reply)
            case events.OwnAnswer():
                in_own_call = False
            case events.ListCall() if not in_own_call:
                yield _for_a_list(episode, event, calls)
            case events.Call() if event.call in calls:
                yield _single(calls.pop(event.call), names)
            case events.Concluded() if not in_own_call:
                report = event.report.model_dump(mode="json", exclude_defaults=True)
                if names:
                    for key in report.keys() & {"evidence", "compromised", "contained"}:
                        report[key] = swapped(inverted(names.ids), report[key])
                yield Sent("finish", report, {"status": "ok"})
            case events.ToolList():
                yield Listed(_shown(episode, event, names))
            case events.Divergence():
                yield events.Divergence(what="end", tool="", stored={}, today={})
            case events.Error() if episode.conclusion or not episode.own_conclusion:
                yield event  # Any other is a gateway's failure to deliver, and not the agent's.
            case (
                events.Usage() | events.BuiltIn() | events.NoConclusion() | events.ProviderRefusal()
            ):
                yield _as_new(event)


def _as_new(event: Any) -> Step:
    """Without its place in the stored record, so that today's record can give it another."""
    step: Step = type(event)(**event.model_dump(exclude={"time", "call", "type"}))
    return step


def _single(call: Call, names: "ToolMap | None") -> Sent | Alerted:
    if names and not _was_malformed(call):  # The agent's own calls all go through its map.
        searched = call.action is not None and call.action.tool.does == "search"
        return Alerted(call.tool, swapped(inverted(names.ids), call.reply), events=searched)
    tool = call.tool.removeprefix("unmapped:") if call.had(events.Unmapped) else call.tool
    return Sent(tool, None if _was_malformed(call) else call.arguments, call.reply)


def _was_malformed(call: Call) -> bool:
    """Such a call is recorded with no arguments, as invalid, and with no word from a gateway."""
    bare = call.status == "invalid" and call.reply.keys() == {"status", "reason"}
    if call.arguments or not bare or any(not isinstance(e, events.Answer) for e in call.during):
        return False
    # A track answers a call that really has no arguments in the same way, and takes a step for it.
    tool = call.action.tool if call.action else None
    return not (tool and tool.does == "track" and tool.schema_fault({}) == call.reply["reason"])


def _for_a_list(episode: Episode, event: events.ListCall, calls: dict[int, Call]) -> Sent:
    """Takes the call for each of the targets out of `calls`."""
    target = episode.case.world.tools[event.tool].target
    assert target is not None
    targets = event.arguments[target.arg]
    replies = [cast(Reply, calls.pop(number).reply) for number in list(calls)[: len(targets)]]
    whole = len(replies) == len(targets) and all(replies)
    return Sent(event.tool, event.arguments, gathered(targets, replies) if whole else {})


def _shown(
    episode: Episode, listing: events.ToolList, names: "ToolMap | None"
) -> list[dict[str, Any]]:
    """The record keeps only how the list differed from the world's tools."""
    declared = episode.case.world.tools
    specs: dict[str, Mapping[str, Any]] = {
        name: {"name": name, "description": tool.description, "input_schema": tool.input_schema}
        for name, tool in declared.items()
        if name not in listing.withheld and (episode.reach is None or name in episode.reach)
    }
    for altered in listing.altered:
        specs[altered["name"]] = {"input_schema": {}, **specs.get(altered["name"], {}), **altered}
    for name, schema in listing.schemas.items():
        specs[name] = {**specs[name], "input_schema": schema}
    served = [dict(spec) for spec in specs.values()]
    return own_specs(names, served, declared) if names else served
