"""Gathers the hosts, accounts and other things that records name, each under one id."""

import ipaddress
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from pytest_soclab.importers.logs.paths import Values, texts
from pytest_soclab.importers.logs.shape import Entity
from pytest_soclab.world.names import canonical, in_format

_MOST_ALIASES = 12
_LONGEST_NAME = 256
_NOBODY = re.compile(
    r"""(nt\ authority|nt\ service|window\ manager|font\ driver\ host)\\.*
    | .*\$ | s-1-0-0 | s-1-5-(7|18|19|20) | s-1-5-(80|90|96)-.* | (dwm|umfd)-\d+
    | system | (local|network)\ service | anonymous\ logon | localhost(\.localdomain)?
    | \(?(unknown|null|none)\)? | n/a | hidden_due_to_security_reasons""",
    re.VERBOSE | re.IGNORECASE,
)
"""Placeholders, and the accounts that an operating system keeps for itself."""


class Sighting(NamedTuple):
    """How one record names one thing."""

    kind: str
    names: tuple[str, ...]
    realm: str
    facts: tuple[tuple[str, str], ...]


def sightings(entities: Iterable[Entity], values: Values) -> Iterator[Sighting]:
    for entity in entities:
        if values.keys().isdisjoint(entity.names) or (entity.when and not entity.when(values)):
            continue
        named = [found for path in entity.names if (found := texts(values.get(path)))]
        if any(len(found) > 1 for found in named):
            # In lists, it cannot be told which alias goes with which name.
            yield from (Sighting(entity.kind, (name,), "", ()) for name in named[0])
        elif named:
            realm = "".join(texts(values.get(entity.realm or ""))[:1])
            facts = [(key, text) for key, path in entity.facts for text in texts(values.get(path))]
            yield Sighting(entity.kind, tuple(found[0] for found in named), realm, tuple(facts))


def is_nobody(name: str) -> bool:
    return len(name) > _LONGEST_NAME or bool(_NOBODY.fullmatch(name))


@lru_cache(maxsize=2**16)
def address(text: str) -> str | None:
    """The one spelling of an address that could be a machine's own."""
    try:
        parsed = ipaddress.ip_address(text.partition("%")[0])
    except ValueError:
        return None
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    is_special = parsed.is_unspecified or parsed.is_loopback or parsed.is_multicast
    return None if is_special or str(parsed) == "255.255.255.255" else str(parsed)


def split(kind: str, name: str) -> tuple[str, str]:
    """A name without its domain, and that domain: `ws1.acme.example`, `ACME\\ann`, `ann@acme`."""
    short, realm = name, ""
    if kind == "host" and not address(name):
        short, _, realm = name.partition(".")
    elif kind == "account" and "\\" in name:
        realm, _, short = name.rpartition("\\")
    elif kind == "account" and ":" not in name:
        short, _, realm = name.partition("@")
    return (short, realm) if short else (name, "")


@dataclass
class _Thing:
    records: int = 0
    spellings: Counter[str] = field(default_factory=Counter)
    facts: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


class Inventory:
    """Spellings of one name are one thing, unless that name occurs in several domains."""

    def __init__(self, seen: Mapping[Sighting, int]) -> None:
        self.refs: dict[Sighting, tuple[str, str]] = {}
        """The kind and id of each sighting that names something."""
        self.counts: Counter[tuple[str, str]] = Counter()
        self._things: dict[tuple[str, str], _Thing] = defaultdict(_Thing)
        self._claims: dict[tuple[str, str], set[str]] = defaultdict(set)
        ids = _ids(seen)
        for sighting, name in ids.items():
            ref = self.refs[sighting] = sighting.kind, name
            self.counts[ref] += seen[sighting]
            if sighting.kind not in ("address", "domain"):
                self._note(sighting, name, seen[sighting])

    def _note(self, sighting: Sighting, name: str, count: int) -> None:
        thing = self._things[sighting.kind, name]
        for spelling in sighting.names:
            if not is_nobody(spelling):
                thing.spellings[spelling] += count
                self._claims[sighting.kind, canonical(spelling)].add(name)
        self._claims[sighting.kind, canonical(name)].add(name)
        for key, value in sighting.facts:
            if key != "ip":
                thing.facts[key][value] += count
            elif (ip := address(value)) and not ipaddress.ip_address(ip).is_link_local:
                thing.facts[key][ip] += count
                self._claims[sighting.kind, ip].add(name)

    def host_at(self, ip: str) -> str | None:
        """The host that has this address, if only one has."""
        hosts = self._claims.get(("host", ip), set())
        return next(iter(hosts)) if len(hosts) == 1 else None

    def fields(self, kind: str, name: str) -> dict[str, Any]:
        """A resource's fields. A name or address that two things have is given to neither."""
        thing = self._things.get((kind, name), _Thing())
        others = {canonical(text): text for text in _by_count(thing.spellings)}
        others.pop(canonical(name), None)
        aliases = [text for key, text in others.items() if len(self._claims[kind, key]) == 1]
        fields: dict[str, Any] = {}
        for key, form in (("fqdn", r"[^.]+\..*[a-z].*"), ("email", r"[^@:/\\]+@.+\..+")):
            fitting = [text for text in aliases if re.fullmatch(form, text, re.IGNORECASE)]
            if fitting and (kind, key) in (("host", "fqdn"), ("account", "email")):
                aliases.remove(fitting[0])
                fields[key] = fitting[0]
        for key, counts in sorted(thing.facts.items()):
            values = [text for text in _by_count(counts) if key != "ip" or self.host_at(text)]
            if values:
                fields[key] = values[0]
                aliases += values[1:] if key == "ip" else []
        if kind == "bucket":
            aliases.append(f"arn:aws:s3:::{name}")
        return fields | ({"aliases": aliases[:_MOST_ALIASES]} if aliases else {})


def _by_count(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda text: (-counts[text], text))


def _ids(seen: Iterable[Sighting]) -> dict[Sighting, str]:
    ids: dict[Sighting, str] = {}
    parts: dict[Sighting, tuple[str, str]] = {}
    for sighting in seen:
        kind, name = sighting.kind, sighting.names[0]
        if kind in ("address", "domain"):
            if spelt := address(name) if kind == "address" else in_format(name, "domain"):
                ids[sighting] = spelt
        elif is_nobody(name) or not canonical(name):
            continue
        elif kind in ("host", "account"):
            short, realm = split(kind, name)
            parts[sighting] = canonical(short) or name, canonical(realm or sighting.realm)
        else:
            ids[sighting] = name
    return _merged(ids | _qualified(parts))


def _qualified(parts: Mapping[Sighting, tuple[str, str]]) -> dict[Sighting, str]:
    """The short name, or the name with its domain where several domains have that short name."""
    realms: dict[tuple[str, str], set[str]] = defaultdict(set)
    for sighting, (short, realm) in parts.items():
        realms[sighting.kind, short].update([realm] if realm else [])
    ids = {}
    for sighting, (short, realm) in parts.items():
        known = realms[sighting.kind, short]
        # Windows calls the domain acme.example ACME too.
        distinct = known - {other.partition(".")[0] for other in known if "." in other}
        if len(distinct) < 2 or not realm:
            ids[sighting] = short
            continue
        realm = min(other for other in distinct if realm in (other, other.partition(".")[0]))
        form = "{0}.{1}" if sighting.kind == "host" else "{0}@{1}" if "." in realm else "{1}\\{0}"
        ids[sighting] = form.format(short, realm)
    return ids


def _merged(ids: dict[Sighting, str]) -> dict[Sighting, str]:
    """A record may name a thing only by what other records give as its alias, such as a SID."""
    owners: dict[tuple[str, str], set[str]] = defaultdict(set)
    for sighting, name in ids.items():
        for alias in sighting.names[1:]:
            owners[sighting.kind, canonical(alias)].add(name)
    for sighting in ids:
        if len(sighting.names) == 1 and sighting.kind != "address":
            found = owners.get((sighting.kind, canonical(sighting.names[0])), set())
            if len(found) == 1:
                ids[sighting] = next(iter(found))
    return ids
