"""Replaces names and addresses, each by the same stand-in wherever it occurs.

A stand-in is the next draw of a generator with a fixed seed. So it depends on when a name first
occurs and not on the name, and no guess at the name can be checked against it.
"""

import ipaddress
import random
import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

from pytest_soclab.importers.logs.entries import Record
from pytest_soclab.importers.logs.inventory import address, is_nobody, split
from pytest_soclab.importers.logs.paths import leaves, texts
from pytest_soclab.importers.logs.shape import Shape

_COMMON_WORDS = """
    admin administrator administrators all amazonaws anonymous app assumed-role aws azure bin
    builtin cloudapp compute corp daemon default ec2 gmail google guest home host hotmail http https
    internal lan local localdomain mail microsoft nobody onmicrosoft outlook public role root
    security service shared ssh sshd system test true false user users windows workgroup www
"""
_COMMON = set(_COMMON_WORDS.split())
"""Names that tell nothing of anyone, and that logs also use as plain words."""
_SECOND_LEVELS = {"ac", "co", "com", "edu", "gov", "net", "org"}
_PRIVATE = [
    ipaddress.IPv4Network(block)
    for block in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10")
]

_PERSON_FIELD = re.compile(r"(user[._]?name|user\.(full_name|display_name)|upn)$", re.IGNORECASE)
_TELLING = {
    "account": re.compile(r"(?:\\Users\\+|/home/|/Users/|:user/(?:[\w.-]+/)*)(\w[\w.@+-]*\w)"),
    "number": re.compile(r"arn:aws[\w-]*:[\w-]*:[\w-]*:([0-9]{12}):"),
}
_WORD = re.compile(r"%[2-5][0-9A-Fa-f]|[^\W_]+")  # A URL's escape ends before the next word.
_OCTET = r"(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_PATTERN = re.compile(
    rf"""(?<![\w.+-])(?P<mail>[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{{2,}})
    | (?<![0-9.])(?P<reversed>(?:{_OCTET}\.){{3}}{_OCTET})(?=\.in-addr\.arpa)
    | (?<![0-9])(?<![0-9]\.)(?P<ipv4>(?:{_OCTET}\.){{3}}{_OCTET})(?![0-9]|\.[0-9])
    | (?:(?<=\bip-)|(?<=\bec2-))(?P<dashed>(?:{_OCTET}-){{3}}{_OCTET})(?![0-9])
    | (?<![\w:-])(?P<mac>[0-9a-f]{{2}}(?:[:-][0-9a-f]{{2}}){{5}})(?![\w:-])
    | (?<!\w)(?P<ipv6>[0-9a-f]{{1,4}}(?::[0-9a-f]{{0,4}}){{2,7}})(?![\w:]|\.[0-9])
    | (?<=S-1-5-21-)(?P<sid>[0-9]+-[0-9]+-[0-9]+)""",
    re.VERBOSE | re.IGNORECASE,
)


class Pseudonyms:
    """First `learn` from every record, then `replace` in each."""

    def __init__(self) -> None:
        self._kinds: dict[str, str] = {}
        self._by_first_word: dict[str, list[str]] = defaultdict(list)
        self._given: dict[Hashable, str] = {}
        self._taken: set[str] = set()
        self._random = random.Random(0)
        self._learn = lru_cache(maxsize=2**16)(self._learn_name)
        self._scan = lru_cache(maxsize=2**14)(self._learn_from_text)
        self._text = lru_cache(maxsize=2**14)(self._replaced)

    def learn(self, record: Record, shape: Shape) -> None:
        values = shape.picker.pick(record)
        fields = [(path, entity.kind) for entity in shape.entities for path in entity.names]
        fields += [(entity.realm, "org") for entity in shape.entities if entity.realm]
        for path, kind in (*fields, *shape.private.items()):
            for name in texts(values[path]) if path in values else ():
                self._learn(kind, name)
        for path, value in leaves(record):
            if isinstance(value, str):
                self._scan(value)
                if _is_of_a_person(path):
                    self._learn("account", value)

    def _learn_from_text(self, text: str) -> None:
        for kind, pattern in _TELLING.items():
            for name in pattern.findall(text):
                self._learn(kind, name)

    def _learn_name(self, kind: str, name: str) -> None:
        if kind == "account" and name.endswith("$"):
            kind, name = "host", name[:-1].rpartition("\\")[2]
        is_id = kind == "account" and re.match(r"arn:|S-1-|%%|[0-9]{1,6}$", name)
        if kind in ("address", "domain") or is_id or is_nobody(name) or address(name):
            return
        if kind == "org":
            short = "" if name.upper().startswith(("NT ", "WINDOW ", "FONT ")) else _owner(name)
        else:
            short, realm = split(kind, name)
            if realm:
                self._learn_name("org", realm)
        short = short.lower().strip()
        word = _WORD.search(short)
        if word and short not in _COMMON and (short := short[word.start() :]) not in self._kinds:
            self._kinds[short] = "user" if kind == "account" else kind
            self._by_first_word[word[0]].append(short)
            self._by_first_word[word[0]].sort(key=len, reverse=True)

    def replace(self, value: Any) -> Any:
        """A copy of a record, or of any value in one."""
        if isinstance(value, str):
            return self._text(value)
        if isinstance(value, dict):
            return {self._key(key): self.replace(member) for key, member in value.items()}
        if isinstance(value, list):
            return [self.replace(item) for item in value]
        if type(value) is int and self._kinds.get(str(value)) and value >= 10**6:
            return int(self._name(str(value)))
        return value

    def _key(self, key: str) -> str:
        """The name of a field stays, but an object may be keyed by addresses or by ARNs."""
        return self._text(key) if "@" in key[1:] or key[:4] == "arn:" or address(key) else key

    def _replaced(self, text: str) -> str:
        parts, done = [], 0
        for match in _PATTERN.finditer(text):
            parts += [self._names_in(text[done : match.start()]), self._pattern(match)]
            done = match.end()
        if not done and text.lower() in self._kinds:
            return self._name(text)
        return "".join([*parts, self._names_in(text[done:])])

    def _names_in(self, text: str) -> str:
        """Replace each name that stands as whole words. Two letters alone are not enough."""
        parts, done = [], 0
        for word in _WORD.finditer(text):
            start = word.start()
            for name in self._by_first_word.get(word[0].lower(), ()) if start >= done else ():
                end = start + len(name)
                is_whole = text[start:end].lower() == name and not text[end : end + 1].isalnum()
                if is_whole and (len(name) > 2 or self._is_qualified(text, start, end)):
                    parts += [text[done:start], self._name(text[start:end])]
                    done = end
                    break
        return "".join([*parts, text[done:]])

    def _is_qualified(self, text: str, start: int, end: int) -> bool:
        """Whether a name stands in a path or before its domain, as in `ACME\\jo` or `dc.acme`."""
        after = _WORD.match(text, end + 1) if text[end : end + 1] == "." else None
        before_domain = after is not None and self._kinds.get(after[0].lower()) == "org"
        return before_domain or (start > 1 and text[start - 1] in "\\/" and text[start - 2] != " ")

    def _name(self, name: str, kind: str = "user") -> str:
        key = name.lower()
        kind = self._kinds.get(key, kind)
        if key.isdecimal():
            given = self._give(key, lambda: str(self._random.randrange(10**11, 10**12)))
        else:
            given = self._give(key, lambda: f"{kind}-{self._random.getrandbits(24):06x}")
        return given.upper() if name.isupper() else given

    def _pattern(self, match: re.Match[str]) -> str:
        text = match[0]
        match match.lastgroup:
            case "mail":
                local, _, domain = text.partition("@")
                owner = _owner(domain)
                labels = [
                    self._name(label, "org")
                    if label.lower() == owner and owner not in _COMMON
                    else self._names_in(label)
                    for label in domain.split(".")
                ]
                local = local if local.lower() in _COMMON else self._name(local)
                return f"{local}@{'.'.join(labels)}"
            case "reversed":
                return ".".join(self._ipv4(".".join(text.split(".")[::-1])).split(".")[::-1])
            case "dashed":
                return self._ipv4(text.replace("-", ".")).replace(".", "-")
            case "mac":
                key = "mac", text.lower().replace("-", ":")
                given = self._give(key, lambda: f"02:{self._random.randbytes(5).hex(':')}")
                return given.replace(":", text[2])
            case "sid":
                draw = self._random.getrandbits
                return self._give(("sid", text), lambda: f"{draw(31)}-{draw(31)}-{draw(31)}")
            case "ipv6":
                return self._ipv6(text)
        return self._ipv4(text)

    def _ipv4(self, text: str) -> str:
        """Addresses of one /24 stay together, and in their private block if they have one."""
        parsed = ipaddress.IPv4Address(text)
        block = next((block for block in _PRIVATE if parsed in block), None)
        is_special = parsed.is_loopback or parsed.is_link_local or parsed.is_multicast
        if is_special or parsed.is_reserved or text.startswith("0."):
            return text
        network, _, last = text.rpartition(".")
        given = self._give(("network", network), lambda: self._network(block))
        if last in ("0", "255"):
            return f"{given}.{last}"
        return self._give(parsed, lambda: f"{given}.{self._random.randrange(1, 255)}")

    def _network(self, block: ipaddress.IPv4Network | None) -> str:
        while True:
            within = block or ipaddress.IPv4Network("0.0.0.0/0")
            drawn = within[self._random.randrange(0, within.num_addresses, 256)]
            if block or (drawn.is_global and not drawn.is_multicast):
                return str(drawn).removesuffix(".0")

    def _ipv6(self, text: str) -> str:
        try:
            parsed = ipaddress.IPv6Address(text)
        except ValueError:
            return text
        if parsed.is_multicast or parsed.is_reserved:
            return text
        first = 0xFE80 if parsed.is_link_local else 0xFD00 if parsed.packed[0] >= 0xFC else 0x2A00
        draw = self._random.getrandbits
        network = self._give(
            ("network", parsed.packed[:8]),
            lambda: f"{first:x}:{draw(16):x}:{draw(16):x}:{draw(16):x}",
        )
        return self._give(
            parsed, lambda: str(ipaddress.IPv6Address(f"{network}::{draw(16):x}:{draw(16):x}"))
        )

    def _give(self, original: Hashable, draw: Callable[[], str]) -> str:
        """The stand-in for a value. No two values get the same."""
        while original not in self._given:
            if (drawn := draw()) not in self._taken:
                self._taken.add(drawn)
                self._given[original] = drawn
        return self._given[original]


@lru_cache(maxsize=2**14)
def _is_of_a_person(path: str) -> bool:
    return bool(_PERSON_FIELD.search(path))


def _owner(domain: str) -> str:
    """The label that says whose a domain is: `acme` of `eu.acme.co.uk`."""
    labels = domain.lower().rstrip(".").split(".")
    if len(labels) > 2 and labels[-2] in _SECOND_LEVELS:
        return labels[-3]
    return labels[-2] if labels[1:] else labels[0]
