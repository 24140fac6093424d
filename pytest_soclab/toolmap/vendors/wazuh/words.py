"""Reads a query as the server's indexer does, which is as a `simple_query_string`.

All words must match. `|` is "or", `+` is "and", `-` negates, quotes make a phrase, and a last `*`
makes a prefix. Operators apply from left to right. `AND` and `field:value` are only words.
"""

import re

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.toolmap.vendors.siem import EVERYTHING, Filter

_TOKEN = re.compile(r'(?P<join>[|+])|(?P<nots>-*)(?:"(?P<phrase>[^"]*)"|(?P<word>[^\s|+"]+))')
_LUCENE = re.compile(r"\b(AND|OR|NOT)\b|[a-z]:[^\s\\/]")


def matching(query: str) -> Filter:
    found: Filter | None = None
    join = None
    for token in _TOKEN.finditer(query.lstrip("*?")):
        text = token["phrase"] or token["word"] or ""
        if not re.search(r"\w", text):
            join = join or token["join"]
            continue
        is_prefix = bool(token["word"]) and text.endswith("*")
        term: Filter = tree.Has(None, (text[:-1], tree.Wild.ANY) if is_prefix else (text,))
        if len(token["nots"]) % 2:
            term = tree.Not(term)
        found = term if found is None else _joined(found, term, either=join == "|")
        join = None
    return found or EVERYTHING


def _joined(left: Filter, right: Filter, *, either: bool) -> Filter:
    """A run of one operator stays flat, so that a long list of ids is not nested."""
    if either:
        return tree.Or((*(left.parts if isinstance(left, tree.Or) else [left]), right))
    return tree.And((*(left.parts if isinstance(left, tree.And) else [left]), right))


def looks_like_lucene(query: str) -> bool:
    return bool(_LUCENE.search(query))
