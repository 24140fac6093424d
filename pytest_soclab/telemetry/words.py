"""The names and words of a search, and whether it has operators as well."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from pytest_soclab.world.names import canonical, network
from pytest_soclab.world.termindex import terms

Syntax = Literal["lucene", "fql", "spl", "kql", "sql", "prose"]

_MOST_TERMS = 64
_IPV6 = re.compile(r"[0-9a-fA-F]{0,4}:[0-9a-fA-F:]+")
# In `severity > 3 | take 10` the numbers name nothing, but would match parts of ids and addresses.
_QUANTITY = re.compile(r"(?:[<>]=?|/|\b(?:take|limit|top|head)\b)\s*\d+(?![\w.-])", re.IGNORECASE)
_KEYWORDS = frozenset(
    {"and", "or", "not", "in", "by", "as", "has", "like", "contains", "select", "from", "where"}
)
_LIKE_A_NAME = re.compile(r"[.@]|^(?=.*\d).*[^\d]")
_PLAIN = re.compile(r"(?i)(?:(?!(?:and|or|not|from)\b)\w[\w.@-]*(?: +|\Z))*|\*")
_QUOTED = re.compile(r"""\\.|"(?:[^"\\]|\\.)*"|(?<!\w)'(?:[^'\\]|\\.)*'""")
# A URL, a Windows path, a time of day, and a hardware or IPv6 address have colons but no field.
_NO_SYNTAX = re.compile(
    r"(?<!\S)(?:\w+://\S*|[A-Za-z]:\\\S*|[\d-]*T?\d+:[\d:.]+Z?|[0-9a-fA-F]*(?::[0-9a-fA-F]*){2,})"
    r"(?!\S)"
)
_SIGNS: dict[Syntax, re.Pattern[str]] = {
    "sql": re.compile(r"(?is)^(select|with)\b.*\bfrom\b"),
    "kql": re.compile(
        r"^\w+\s*\|(?!\||\s*(?:stats|head|search|table|fields)\b)|^let\s.*=|^search\s+in\b"
    ),
    "fql": re.compile(r"\w:[!~<>=*]*\[?''|\w:(?:[!~]|null\b)|[^\s(]\s?[+,]\(*[\w.]+:"),
    "spl": re.compile(r"(?<![:<>])=|[\w\"]\s*[<>]|(?<!\|)\|(?!\|)|\s(?:IN|in)\s*\("),
    "lucene": re.compile(
        r'\w:\s*\S|"|\*|\w\?\w|\w[~^]|&&|\|\||\b(?:AND|OR|NOT)\b|(?<![^\s(])[-+!][\w(]|\d/\d+(?!\S)'
    ),
    "prose": re.compile(r"(?i)(?<!\S)(?:and|not)\s"),
}


class Wanted(NamedTuple):
    """A record must mention one term of `any_of`. Each term is a tuple of its spellings."""

    any_of: tuple[tuple[str, ...], ...]
    better_with: tuple[tuple[str, ...], ...]
    names_entity: bool
    note: str | None


def tidied(query: str) -> str:
    return query.strip().replace("[.]", ".")


def is_structured(query: str) -> bool:
    """Whether a query is a search as data, as `filters.structured` writes one."""
    return query.startswith('{"find":')


def syntax_of(query: str) -> Syntax | None:
    """The language that a search seems to be in, or None for plain names and words."""
    if _PLAIN.fullmatch(query):
        return None
    bare = _NO_SYNTAX.sub("x", _QUOTED.sub(lambda found: found[0][0] * 2, query))
    return next((syntax for syntax, sign in _SIGNS.items() if sign.search(bare)), None)


def wanted(query: str, aliases: Callable[[str], Sequence[str]]) -> Wanted:
    """Beside the name of an entity, a word only ranks, unless it is a name too, as a file's is."""
    asked = _asked(query)
    known = {term: tuple(aliases(term)) for term in asked[:_MOST_TERMS]}
    entity = any(known.values())
    any_of, better_with = [], []
    for term, names in known.items():
        if names or not entity or _LIKE_A_NAME.search(term):
            any_of.append(names or (term,))
        else:
            better_with.append((term,))
    cut = f"Only the first {_MOST_TERMS} terms were applied." if asked[_MOST_TERMS:] else None
    return Wanted(tuple(any_of), tuple(better_with), entity, cut)


def _asked(query: str) -> list[str]:
    """The terms of a query that may be what it looks for, and not its syntax."""
    addresses = [part for part in _IPV6.findall(query) if network(part.lower())]
    for address in addresses:
        query = query.replace(address, " ")
    words = terms(_QUANTITY.sub(" ", query))
    asked = [*map(canonical, addresses), *(word for word in words if word not in _KEYWORDS)]
    return list(dict.fromkeys(asked))


def sentences(*notes: str | None) -> str | None:
    return " ".join(filter(None, notes)) or None
