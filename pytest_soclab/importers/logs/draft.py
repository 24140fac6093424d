"""Drafts a world's resources, and the meaning of its fields, from records in order of time."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, get_args

from pytest_soclab.errors import SoclabError, unknown
from pytest_soclab.formats.world import Fields, under
from pytest_soclab.importers.logs.inventory import Inventory, Sighting, sightings
from pytest_soclab.importers.logs.options import Options
from pytest_soclab.importers.logs.paths import Values, leaves
from pytest_soclab.importers.logs.reading import reading
from pytest_soclab.importers.logs.shape import Alert, Severity, Shape
from pytest_soclab.importers.logs.timeline import Rows

MOST_OF_A_KIND = 500
MOST_ALERTS = 200
MOST_RELATED_EVENTS = 25
KINDS = ("host", "account", "key", "bucket", "address", "domain")

Resources = dict[str, dict[str, Fields]]


@dataclass(slots=True)
class _Repeats:
    """The records of one alert: those with the same title, severity and entities."""

    first: Alert
    time: str
    count: int = 0
    events: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Drafted:
    """`shapes` counts the records of each shape. `meanings` are keys of the table."""

    shapes: dict[str, int]
    meanings: dict[str, Any]
    resources: Resources
    notes: list[str]


def draft(rows: Rows, options: Options) -> Drafted:
    reader, seen = reading(options.named, options.clock), _Draft()
    for row in rows:
        shape = reader.shape(row)
        seen.add(row[rows.id_field], row[rows.time_field], shape, shape.picker.pick(row))
    for option, paths in vars(options.named).items():
        for missing in (path for path in paths if not seen.has(path)):
            known = {path for row in rows for path, value in leaves(row) if value is not None}
            raise SoclabError(f"--{option}: {unknown('field', missing, known)}")
    shapes = {shape.name: count for shape, count in seen.shapes.most_common()}
    return Drafted(shapes, seen.meanings(), seen.resources(options.tenant), seen.notes)


class _Draft:
    def __init__(self) -> None:
        self.shapes: Counter[Shape] = Counter()
        self.notes: list[str] = []
        self._present: dict[Shape, set[str]] = defaultdict(set)
        self._seen: Counter[Sighting] = Counter()
        self._alerts: dict[tuple[str, Severity, tuple[Sighting, ...]], _Repeats] = {}

    def add(self, record_id: str, time: str, shape: Shape, values: Values) -> None:
        self.shapes[shape] += 1
        self._present[shape].update(values)
        named = tuple(sightings(shape.entities, values))
        for sighting in named:
            self._seen[sighting] += 1
        if shape.alert and (alert := shape.alert(values)):
            key = alert.title, alert.severity, named
            repeats = self._alerts.setdefault(key, _Repeats(alert, time))
            repeats.count += 1
            if len(repeats.events) < MOST_RELATED_EVENTS:
                repeats.events.append(record_id)

    def has(self, path: str) -> bool:
        return any(path in paths for paths in self._present.values())

    def meanings(self) -> dict[str, Any]:
        """The `links`, `untrusted` and `secret` of the table, among the fields that it has."""
        shapes = [(shape, self._present[shape]) for shape, _ in self.shapes.most_common()]
        untrusted = tuple(p for shape, present in shapes for p in shape.untrusted if p in present)
        secret = tuple(p for shape, present in shapes for p in shape.secret if p in present)
        links: dict[str, list[str]] = defaultdict(list)
        for shape, present in shapes:
            for path, kind in shape.links():
                if path in present and not under(path, untrusted + secret):
                    links[path] += [kind] if kind not in links[path] else []
        return {
            "links": {path: kinds if kinds[1:] else kinds[0] for path, kinds in links.items()},
            "untrusted": [path for path in dict.fromkeys(untrusted) if not under(path, secret)],
            "secret": list(dict.fromkeys(secret)),
        }

    def resources(self, tenant: str) -> Resources:
        inventory = Inventory(self._seen)
        alerts = self._chosen_alerts(inventory)
        alerted = {ref for refs, _ in alerts for ref in refs}
        resources: Resources = {}
        for kind in KINDS:
            refs = [ref for ref in inventory.counts if ref[0] == kind]
            refs.sort(key=lambda ref: (ref not in alerted, -inventory.counts[ref], ref))
            kept = refs[: max(MOST_OF_A_KIND, sum(ref in alerted for ref in refs))]
            if len(kept) < len(refs):
                self.notes.append(
                    f"of {len(refs):,} {kind} resources, {len(kept):,} are drafted: those in "
                    "alerts, then those in the most records. Queries still find the others."
                )
            resources[kind] = {name: inventory.fields(kind, name) for _, name in sorted(kept)}
        if bare := sum(not refs for refs, _ in alerts):
            self.notes.append(
                f"of the alerts, {bare} name no host, account or address in a trusted field. "
                "Add their `entities`, or nothing will be in scope."
            )
        resources["alert"] = {
            f"ALERT-{number}": _alert_fields(refs, repeats)
            for number, (refs, repeats) in enumerate(alerts, 1)
        }
        return {
            kind: {name: fields | {"tenant": tenant} for name, fields in members.items()}
            for kind, members in resources.items()
            if members
        }

    def _chosen_alerts(self, inventory: Inventory) -> list[tuple[list[tuple[str, str]], _Repeats]]:
        """In order of time. When there are too many, each title gets a turn, the gravest first."""
        turns: Counter[str] = Counter()
        ranked = []
        for index, (title, severity, _) in enumerate(self._alerts):
            ranked.append((turns[title], -get_args(Severity).index(severity), index))
            turns[title] += 1
        kept = {index for *_, index in sorted(ranked)[:MOST_ALERTS]}
        if len(kept) < len(ranked):
            self.notes.append(
                f"of {len(ranked):,} alerts, {len(kept)} are drafted: some of each title, the "
                "gravest and earliest first. Queries still find the records of the others."
            )
        chosen = []
        for index, ((*_, named), repeats) in enumerate(self._alerts.items()):
            if index in kept:
                refs = {inventory.refs[one] for one in named if one in inventory.refs}
                hosts = (inventory.host_at(name) for kind, name in refs if kind == "address")
                refs |= {("host", host) for host in hosts if host}
                chosen.append((sorted(refs, key=lambda r: (KINDS.index(r[0]), r[1])), repeats))
        return chosen


def _alert_fields(refs: list[tuple[str, str]], repeats: _Repeats) -> Fields:
    alert = repeats.first
    fields = {"title": alert.title[:300], "time": repeats.time, "severity": alert.severity}
    return {
        **fields,
        **({"description": alert.description[:1000]} if alert.description else {}),
        **({"count": repeats.count} if repeats.count > 1 else {}),
        "entities": list(dict.fromkeys(name for _, name in refs)),
        "related_events": repeats.events,
    }
