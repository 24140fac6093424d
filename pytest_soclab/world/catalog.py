"""Indexes over a fixed set of resources. Each is built when it is first needed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from pytest_soclab.formats.world import Fields, Kind
from pytest_soclab.world.fields import texts_at
from pytest_soclab.world.names import canonical
from pytest_soclab.world.termindex import TermIndex

Keys = Callable[[Kind, str, Fields], Iterable[str]]
"""What a resource is filed under, from its kind, id and fields."""


def by_name(kind: Kind, name: str, fields: Fields) -> Iterable[str]:
    aliases = (alias for path in kind.names for alias in texts_at(fields, path))
    return map(canonical, (name, *aliases))


def by_parent(kind: Kind, name: str, fields: Fields) -> Iterable[str]:
    for path, parent in kind.belongs_to.items():
        for value in texts_at(fields, path):
            yield f"{parent}/{canonical(value)}"


def by_secret(kind: Kind, name: str, fields: Fields) -> Iterable[str]:
    return (value for path in kind.secret for value in texts_at(fields, path))


class Catalog:
    def __init__(
        self, kinds: Mapping[str, Kind], resources: Mapping[str, Mapping[str, Fields]]
    ) -> None:
        self.kinds = kinds
        self.resources = resources
        self._indexes: dict[tuple[str, Keys], Mapping[str, list[str]]] = {}
        self._terms: dict[str, TermIndex] = {}

    def terms(self, kind: str) -> TermIndex:
        if kind not in self._terms:
            self._terms[kind] = TermIndex(self.kinds[kind], self.resources.get(kind, {}))
        return self._terms[kind]

    def index(self, kind: str, keys: Keys) -> Mapping[str, list[str]]:
        """The ids of one kind under each key, in the order of the file."""
        if (kind, keys) not in self._indexes:
            index = defaultdict(list)
            for name, fields in self.resources.get(kind, {}).items():
                for key in dict.fromkeys(keys(self.kinds[kind], name, fields)):
                    index[key].append(name)
            self._indexes[kind, keys] = dict(index)
        return self._indexes[kind, keys]
