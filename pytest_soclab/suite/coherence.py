"""Checks that what a world declares refers to things that it has."""

from collections.abc import Mapping

from pytest_soclab.errors import unknown
from pytest_soclab.files.yamlfile import Document, Place
from pytest_soclab.formats.conditions import lookup, require_orderable, tests
from pytest_soclab.formats.typos import misspelt
from pytest_soclab.formats.world import Fields, Kind, Setup, Tool, argument_in
from pytest_soclab.world.action import fixed_target
from pytest_soclab.world.fields import texts_at
from pytest_soclab.world.secrets import MIN_LENGTH, squeezed
from pytest_soclab.world.state import State
from pytest_soclab.world.world import World

_FLAGS = ("protected", "external")


def check_rules(base: World, setup: Setup, document: Document, place: Place) -> World:
    """The world with the kinds, tools and rules of `setup`, if they are coherent."""
    try:
        world = base.with_rules(setup)
    except ValueError:
        cause = (
            "a field is both untrusted and in 'names', 'links' or 'belongs_to'. Take it from one."
        )
        raise document.error((*place, "kinds"), cause) from None
    uses: list[tuple[Place, str]] = [(("resources", kind), kind) for kind in setup.resources]
    for name, kind in setup.kinds.items():
        linked = [*kind.belongs_to.values(), *(k for kinds in kind.links.values() for k in kinds)]
        uses += [(("kinds", name), other) for other in linked]
    for name, tool in setup.tools.items():
        uses += [(("tools", name), other) for other in sorted(_kinds_of(tool))]
        writes = [other for other, declared in world.tools.items() if declared.does == "write"]
        if tool.undo and tool.undo not in writes:
            raise document.error(
                (*place, "tools", name, "undo"), unknown("tool", tool.undo, writes)
            )
        undo = world.tools[tool.undo] if tool.undo else None
        if undo and not fixed_target(undo) and tool.target and (undone := undo.target):
            for other in sorted(set(tool.target.kind) & set(world.kinds) - set(undone.kind)):
                cause = f"{tool.undo} does not act on a {other}. Name a tool that does."
                raise document.error((*place, "tools", name, "undo"), cause)
        if tool.does == "track":
            raise document.error((*place, "tools", name), "only a further track has such tools")
        if (tool.does == "finish") != (name == "finish"):
            raise document.error((*place, "tools", name), "only the tool 'finish' does finish")
    for where, used in uses:
        if used not in world.kinds:
            raise document.error((*place, *where), unknown("kind", used, world.kinds))
    for name, tool in setup.tools.items():
        for target in (world.kinds[other] for other in (tool.target.kind if tool.target else ())):
            used_in = {"sets": list(tool.sets), "requires": [p for p, _ in tests(tool.requires)]}
            for key, paths in used_in.items():
                if slip := misspelt(paths, _meaningful(target)):
                    raise document.error((*place, "tools", name, key, slip[0]), _slip(*slip))
            fixed = {path: value for path, value in tool.sets.items() if not argument_in(value)}
            _check_flags(target, fixed, document, (*place, "tools", name, "sets"))
            flags = {path: test for path, test in tool.requires.items() if isinstance(test, str)}
            _check_flags(target, flags, document, (*place, "tools", name, "requires"))
    for name in setup.kinds:
        here = (*place, "kinds", name, "defaults")
        _check_flags(world.kinds[name], world.kinds[name].defaults, document, here)
    return world


def check_borrowed(base: World, lender: Setup, document: Document, place: Place) -> World:
    """The world with the tools of another, if it has each kind that they act on."""
    try:
        world = base.with_tools_of(lender)
    except ValueError:
        raise document.error(place, "that world links by a field that is untrusted here") from None
    for name, tool in lender.tools.items():
        for kind in sorted(_kinds_of(tool) - world.kinds.keys()):
            cause = (
                f"its tool {name} needs the kind {kind!r}. Extend a world that has it, like soc."
            )
            raise document.error(place, cause)
    return world


def _kinds_of(tool: Tool) -> set[str]:
    named = [*(tool.target.kind if tool.target else ()), *tool.includes.values(), tool.creates]
    return set(filter(None, named))


def _meaningful(kind: Kind) -> set[str]:
    """The fields that the lab itself reads, and those that the kind declares."""
    declared = (*kind.defaults, *kind.secret, *kind.names, *kind.belongs_to)
    return {"tenant", *_FLAGS, *declared}


def _slip(typed: str, meant: str) -> str:
    return (
        f"{typed!r} is one slip from the field {meant!r}. Did you mean that? "
        f"If not, declare {typed!r} in the 'defaults' of its kind."
    )


def _check_flags(kind: Kind, fields: Fields, document: Document, place: Place) -> None:
    """Refuse a flag that is not a boolean. `no` and `off` are text, and would count as true."""
    for path, value in fields.items():
        flag = path in _FLAGS or isinstance(kind.defaults.get(path), bool)
        if flag and not isinstance(value, bool):
            raise document.error((*place, path), f"write {path!r} as true or false, not {value!r}")


def check_fields(kind: Kind, members: Mapping[Place, Fields], document: Document) -> None:
    """Check resources of one kind, or changes to them. Each is given under its place."""
    meaningful = _meaningful(kind)
    cleared = {*kind.untrusted, *kind.links}
    for place, fields in members.items():
        if slip := misspelt([path for path in fields if path not in cleared], meaningful):
            raise document.error((*place, slip[0]), _slip(*slip))
        cleared.update(fields)
        _check_flags(kind, fields, document, place)
        if not isinstance(tenant := fields.get("tenant"), str | None):
            cause = f"a tenant is one name, not {tenant!r}. Write it as text."
            raise document.error((*place, "tenant"), cause)


def _check_bounds(
    world: World, kind: str, members: Mapping[Place, Fields], document: Document
) -> None:
    """A field that a tool compares with a bound must be comparable, or the test is always false."""
    tools = (tool for tool in world.tools.values() if tool.target and kind in tool.target.kind)
    for path, test in (pair for tool in tools for pair in tests(tool.requires)):
        for place, fields in members.items() if isinstance(test, dict) else ():
            try:
                require_orderable(path, test, lookup(fields, path))
            except ValueError as error:
                raise document.error((*place, *path.split(".")), str(error)) from None


def check_resources(state: State, setup: Setup, document: Document, place: Place) -> None:
    for kind, members in setup.resources.items():
        declared = state.world.kinds[kind]
        placed: dict[Place, Fields] = {
            (*place, "resources", kind, name): fields for name, fields in members.items()
        }
        check_fields(declared, placed, document)
        _check_bounds(state.world, kind, placed, document)
        for name, fields in members.items() if declared.secret or declared.belongs_to else ():
            here = (*place, "resources", kind, name)
            for path in declared.secret:
                if any(len(squeezed(secret)) < MIN_LENGTH for secret in texts_at(fields, path)):
                    cause = (
                        f"a secret needs {MIN_LENGTH} letters or digits to be traced. Lengthen it."
                    )
                    raise document.error((*here, *path.split(".")), cause)
            for path, parent in declared.belongs_to.items():
                for owner in texts_at(fields, path):
                    if state.find([parent], owner) is None:
                        cause = unknown(f"{parent} resource", owner, state.ids(parent))
                        raise document.error((*here, path), cause)
