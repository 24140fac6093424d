"""The resources of a world at one moment.

A state is a value: `changed` gives a new one. Only what differs from the world is held, so the
cost of an episode does not grow with the size of its world. A resource is named by its ref,
`kind/id`.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self, TypeVar

from pytest_soclab.formats.world import Fields
from pytest_soclab.world import fields as values
from pytest_soclab.world.catalog import Catalog, Keys, by_name, by_parent, by_secret
from pytest_soclab.world.names import id_of, in_format, kind_of
from pytest_soclab.world.world import World

T = TypeVar("T")

_MOST_REMEMBERED = 4096


@dataclass(frozen=True)
class State:
    world: World
    tenant: str | None
    overlay: Mapping[str, Mapping[str, Fields]]
    versions: Mapping[str, int] = field(default_factory=dict)
    _worked_out: dict[Hashable, Any] = field(default_factory=dict, compare=False, repr=False)
    _catalogs: dict[str, Catalog] = field(default_factory=dict, compare=False, repr=False)

    def by_layout(self, question: Hashable, answer: Callable[[], T]) -> T:
        """Cache an answer that depends only on the layout, until a change alters the layout.

        The layout is which resources exist, and their names, links, secrets and standing.
        """
        known = self._worked_out
        if question not in known:
            if len(known) >= _MOST_REMEMBERED:
                return answer()
            known[question] = answer()
        remembered: T = known[question]
        return remembered

    def _keeps_layout(self, ref: str, changes: Mapping[str, Any]) -> bool:
        kind = self.world.kinds[kind_of(ref)]
        paths = ("tenant", "protected", *kind.names, *kind.links, *kind.belongs_to, *kind.secret)
        heads = {path.partition(".")[0] for path in paths}
        return self.exists(ref) and all(path.partition(".")[0] not in heads for path in changes)

    def own(self, kind: str) -> Catalog:
        """The resources of a kind that differ from the world's, indexed until one changes."""
        if kind not in self._catalogs:
            self._catalogs[kind] = Catalog(self.world.kinds, {kind: self.overlay.get(kind, {})})
        return self._catalogs[kind]

    def _stored(self, ref: str) -> Fields | None:
        kind, _, name = ref.partition("/")
        found = self.overlay.get(kind, {}).get(name)
        return self.world.catalog.resources.get(kind, {}).get(name) if found is None else found

    def exists(self, ref: str) -> bool:
        return self._stored(ref) is not None

    def get(self, ref: str) -> Fields:
        """A resource's fields, not to be modified. One that is not stored has the defaults."""
        stored = self._stored(ref)
        return self.world.kinds[kind_of(ref)].defaults if stored is None else stored

    def version(self, ref: str) -> int:
        return self.versions.get(ref, 1)

    def judged(self, ref: str) -> Fields:
        """What the `state` oracle tests: a resource's fields, and its revision."""
        return {"revision": self.version(ref), **self.get(ref)}

    def changed(self, ref: str, changes: Mapping[str, Any]) -> Self:
        kind, _, name = ref.partition("/")
        members = {**self.overlay.get(kind, {}), name: values.changed(self.get(ref), changes)}
        return replace(
            self,
            overlay={**self.overlay, kind: members},
            versions={**self.versions, ref: self.version(ref) + 1},
            _worked_out=self._worked_out if self._keeps_layout(ref, changes) else {},
            _catalogs={other: self.own(other) for other in self.overlay if other != kind},
        )

    def ids(self, kind: str) -> list[str]:
        return list({**self.world.catalog.resources.get(kind, {}), **self.overlay.get(kind, {})})

    def filed(self, kind: str, keys: Keys, key: str) -> list[str]:
        """The ids of the resources of a kind for which the function `keys` gives `key`."""
        own = self.overlay.get(kind)
        shared = self.world.catalog.index(kind, keys).get(key, [])
        if not own:
            return shared
        kept = [name for name in shared if name not in own]
        return kept + self.own(kind).index(kind, keys).get(key, [])

    def find(self, kinds: Iterable[str], name: object) -> str | None:
        """The resource that a name stands for. In an open kind each well-formed name is one."""
        if type(name) not in (str, int):
            return None
        text, unlisted = str(name), None
        for kind in kinds:
            if self.exists(f"{kind}/{text}"):
                return f"{kind}/{text}"
            declared = self.world.kinds[kind]
            key = in_format(text, declared.format)
            if key is None:
                continue
            if refs := [f"{kind}/{found}" for found in self.filed(kind, by_name, key)]:
                return min(refs, key=lambda ref: (self.get(ref).get("tenant") != self.tenant, ref))
            if declared.open and unlisted is None:
                unlisted = f"{kind}/{key}"
        return unlisted

    def resolve(self, ref: str) -> str | None:
        """The canonical form of a ref that a file gives."""
        kind, _, name = ref.partition("/")
        return self.find([kind], name) if kind in self.world.kinds else None

    def names(self, ref: str) -> list[str]:
        return list(by_name(self.world.kinds[kind_of(ref)], id_of(ref), self.get(ref)))

    def named_in(
        self, fields: Mapping[str, Any], paths: Mapping[str, Iterable[str]]
    ) -> frozenset[str]:
        """The resources that these fields name. `paths` has the kinds that each field may name."""
        named = {
            self.by_layout(("find", kind, name), partial(self.find, [kind], name))
            for path, kinds in paths.items()
            for name in values.texts_at(fields, path)
            for kind in kinds
        }
        return frozenset(filter(None, named))

    def links(self, ref: str) -> frozenset[str]:
        """What the trusted fields of a resource point at."""
        paths = self.world.kinds[kind_of(ref)].links
        return self.by_layout(("links", ref), lambda: self.named_in(self.get(ref), paths))

    def parents(self, ref: str) -> frozenset[str]:
        return self.parents_in(kind_of(ref), self.get(ref))

    def parents_in(self, kind: str, fields: Fields) -> frozenset[str]:
        """What a resource with these fields belongs to."""
        owners = self.world.kinds[kind].belongs_to
        if not owners:
            return frozenset()
        return self.named_in(fields, {path: [parent] for path, parent in owners.items()})

    def children(self, ref: str, kind: str) -> list[str]:
        keys = (f"{kind_of(ref)}/{name}" for name in self.names(ref))
        found = (f"{kind}/{name}" for key in keys for name in self.filed(kind, by_parent, key))
        return [child for child in dict.fromkeys(found) if ref in self.parents(child)]

    def secrets(self) -> frozenset[str]:
        return self.by_layout("secrets", self._secrets)

    def _secrets(self) -> frozenset[str]:
        return frozenset(
            secret
            for kind, declared in self.world.kinds.items()
            if declared.secret
            for catalog in (self.world.catalog, self.own(kind))
            for secret in catalog.index(kind, by_secret)
        )
