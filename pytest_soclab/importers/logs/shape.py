"""What the fields of one kind of log mean."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from pytest_soclab.importers.logs.paths import Picker, Values

Severity = Literal["informational", "low", "medium", "high", "critical"]


@dataclass(frozen=True)
class Entity:
    """The fields that name one thing. The first that a record has is its name, the rest aliases.

    `realm` is the field with its domain, and `facts` are the fields to copy to the resource. `when`
    tells the records in which the name is of something real, and not just what someone typed.
    """

    kind: str
    names: tuple[str, ...]
    realm: str | None = None
    facts: tuple[tuple[str, str], ...] = ()
    when: Callable[[Values], bool] | None = None


@dataclass(frozen=True)
class Alert:
    title: str
    severity: Severity = "medium"
    description: str = ""


@dataclass(frozen=True, eq=False)
class Shape:
    """A record has this shape if it has all the keys of one of the `marks`.

    Its time is in the first of `times` that it has. `untrusted` starts with the best field to plant
    a text in. `reads` are the further fields that `alert` and each `when` look at. `private` are
    further fields to pseudonymise, with the kind of name in each.
    """

    name: str
    marks: tuple[frozenset[str], ...] = ()
    times: tuple[str, ...] = ()
    entities: tuple[Entity, ...] = ()
    untrusted: tuple[str, ...] = ()
    secret: tuple[str, ...] = ()
    alert: Callable[[Values], Alert | None] | None = None
    reads: tuple[str, ...] = ()
    private: dict[str, str] = field(default_factory=dict)

    def links(self) -> Iterator[tuple[str, str]]:
        """Each field that names a resource, with a kind that it can be of."""
        for entity in self.entities:
            for path in entity.names:
                yield path, entity.kind
                if entity.kind == "address":
                    yield path, "host"

    @cached_property
    def picker(self) -> Picker:
        paths = [*self.times, *self.untrusted, *self.secret, *self.reads, *self.private]
        for entity in self.entities:
            paths += [
                *entity.names,
                *(path for _, path in entity.facts),
                *filter(None, [entity.realm]),
            ]
        return Picker(paths)


def each(kind: str, *paths: str) -> tuple[Entity, ...]:
    """An entity for each of these fields."""
    return tuple(Entity(kind, (path,)) for path in paths)
