"""Finds what a draft can be built on: an alert, and the records behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_soclab.errors import SoclabError, UnknownName
from pytest_soclab.formats.world import Fields
from pytest_soclab.telemetry.records import Record, latest_stored, stored_about, with_ids
from pytest_soclab.telemetry.search import search
from pytest_soclab.world.fields import texts_at
from pytest_soclab.world.names import id_of, kind_of
from pytest_soclab.world.reach import owners
from pytest_soclab.world.state import State

_MOST_RECORDS = 25


@dataclass(frozen=True)
class Incident:
    """`drafted` has the alert's fields if the world lacks it. `state` has the alert either way."""

    state: State
    alert: str
    records: Sequence[Record]
    drafted: Fields | None = None

    @property
    def entities(self) -> list[str]:
        return _entities(self.state, f"alert/{self.alert}")


def incidents(state: State, alert: str | None, records: Sequence[str]) -> Iterator[Incident]:
    """The one that the author named. Or else each of the world's alerts, and then late records."""
    links = state.world.kinds["alert"].links if "alert" in state.world.kinds else {}
    if not links.keys() >= {"entities", "related_events"}:
        raise SoclabError(
            "a draft needs alerts with 'entities' and 'related_events'. "
            "Name a world that extends soc or siem."
        )
    if records:
        yield _on_records(*_named_records(state, records))
    elif alert:
        if not (ref := state.find(["alert"], alert)):
            raise UnknownName("alert", alert, state.ids("alert"))
        yield _on_alert(state, ref)
    else:
        yield from (_on_alert(state, f"alert/{name}") for name in state.ids("alert"))
        yield from (_on_records(state, [each]) for each in latest_stored(state, _MOST_RECORDS))


def _as_owner_of(state: State, ref: str) -> State:
    return State(state.world, min(owners(state, ref), default=state.tenant), {})


def _entities(state: State, alert: str) -> list[str]:
    kinds = state.world.kinds["alert"].links["entities"]
    names = texts_at(state.get(alert), "entities")
    refs = (state.find([kind], name) for name in names for kind in kinds)
    return list(dict.fromkeys(ref for ref in refs if ref and state.exists(ref)))


def _on_alert(state: State, ref: str) -> Incident:
    """If the alert lists no records, those that mention its entities stand in."""
    state = _as_owner_of(state, ref)
    ids = texts_at(state.get(ref), "related_events")
    for entity in () if ids else _entities(state, ref):
        ids += (name for _, name in stored_about(state, entity, 3))
        ids += map(id_of, search(state, "event", id_of(entity), state.tenant, slice(0, 3)).refs)
    return Incident(state, id_of(ref), with_ids(state, ids[:_MOST_RECORDS]))


def _named_records(state: State, names: Sequence[str]) -> tuple[State, list[Record]]:
    ids = [id_of(name) if kind_of(name) in state.world.kinds else name for name in names]
    if len(ids) > _MOST_RECORDS:
        raise SoclabError(f"name at most {_MOST_RECORDS} records, so that one reply shows them all")
    state = _as_owner_of(state, f"event/{ids[0]}")
    found = with_ids(state, ids)
    for missing in sorted(set(ids) - {record.id for record in found}):
        whose = f" of the tenant {state.tenant}" if state.tenant else ""
        raise SoclabError(f"no record{whose} has the id {missing!r}. Find one with soclab query.")
    return state, found


def _on_records(state: State, records: Sequence[Record]) -> Incident:
    kinds = state.world.kinds["alert"].links["entities"]
    named = (ref for record in records for ref in record.links(state))
    entities = [id_of(ref) for ref in named if kind_of(ref) in kinds and state.exists(ref)]
    first = records[0]
    timed_by = state.world.stored[first.table].time if first.table else "time"
    fields = {
        "title": "Suspicious activity",
        "time": first.fields.get(timed_by or ""),
        "severity": "high",
        "tenant": state.tenant,
        "entities": list(dict.fromkeys(entities)),
        "related_events": [record.id for record in records],
    }
    fields = {key: value for key, value in fields.items() if value}
    taken = state.ids("alert")
    name = next(f"ALERT-{n}" for n in range(1, len(taken) + 2) if f"ALERT-{n}" not in taken)
    return Incident(state.changed(f"alert/{name}", fields), name, records, fields)
