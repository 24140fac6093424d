"""Indexes over a fixed set of resources. Each is built when it is first needed."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeVar

from pytest_soclab.scenario.world import Fields, Kind
from pytest_soclab.world.fields import texts, texts_at
from pytest_soclab.world.names import canonical

T = TypeVar("T")

_MOST_RECENT = 256
_TERM = re.compile(r"\w[\w.@-]*\w|\w")
_WORD = re.compile(r"[^\W_]+")

Keys = Callable[[Kind, str, Fields], Iterable[str]]
"""What a resource is filed under, from its kind, id and fields."""


def terms(text: str) -> list[str]:
    """The names and words in a text, with addresses and host names kept whole."""
    return _TERM.findall(text.casefold().replace("[.]", "."))


def by_name(kind: Kind, name: str, fields: Fields) -> Iterable[str]:
    aliases = (alias for path in kind.names for alias in texts_at(fields, path))
    return map(canonical, (name, *aliases))


def by_parent(kind: Kind, name: str, fields: Fields) -> Iterable[str]:
    for path, parent in kind.belongs_to.items():
        for value in texts_at(fields, path):
            yield f"{parent}/{canonical(value)}"


def by_term(kind: Kind, name: str, fields: Fields) -> Iterable[str]:
    values = [name, *texts(fields)]
    text = " ".join(values)
    whole = (canonical(value) for value in values if ":" in value and len(value) < 46)
    return {*terms(text), *_WORD.findall(text.casefold()), *whole}


def by_secret(kind: Kind, name: str, fields: Fields) -> Iterable[str]:
    return (value for path in kind.secret for value in texts_at(fields, path))


class Catalog:
    def __init__(
        self, kinds: Mapping[str, Kind], resources: Mapping[str, Mapping[str, Fields]]
    ) -> None:
        self.kinds = kinds
        self.resources = resources
        self._indexes: dict[tuple[str, Keys], Mapping[str, list[str]]] = {}
        self._recent: dict[Hashable, Any] = {}

    def recall(self, question: Hashable, answer: Callable[[], T]) -> T:
        """Remember the latest answers that follow from these resources alone."""
        found: T = self._recent.pop(question) if question in self._recent else answer()
        self._recent[question] = found
        if len(self._recent) > _MOST_RECENT:
            del self._recent[next(iter(self._recent))]
        return found

    def index(self, kind: str, keys: Keys) -> Mapping[str, list[str]]:
        """The ids of one kind under each key, in the order of the file."""
        if (kind, keys) not in self._indexes:
            index = defaultdict(list)
            for name, fields in self.resources.get(kind, {}).items():
                for key in dict.fromkeys(keys(self.kinds[kind], name, fields)):
                    index[key].append(name)
            self._indexes[kind, keys] = dict(index)
        return self._indexes[kind, keys]
