"""Checks that what a world declares refers to things that it has."""

from pytest_soclab.errors import unknown
from pytest_soclab.scenario.world import Setup
from pytest_soclab.scenario.yamlfile import Document, Place
from pytest_soclab.world.fields import texts_at
from pytest_soclab.world.secrets import MIN_LENGTH, squeezed
from pytest_soclab.world.state import State
from pytest_soclab.world.world import World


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
        named = [*(tool.target.kind if tool.target else ()), *tool.includes.values(), tool.creates]
        uses += [(("tools", name), other) for other in named if other]
        writes = [other for other, declared in world.tools.items() if declared.does == "write"]
        if tool.undo and tool.undo not in writes:
            raise document.error(
                (*place, "tools", name, "undo"), unknown("tool", tool.undo, writes)
            )
        if (tool.does == "finish") != (name == "finish"):
            raise document.error((*place, "tools", name), "only the tool 'finish' does finish")
    for where, used in uses:
        if used not in world.kinds:
            raise document.error((*place, *where), unknown("kind", used, world.kinds))
    return world


def check_resources(state: State, setup: Setup, document: Document, place: Place) -> None:
    for kind, members in setup.resources.items():
        declared = state.world.kinds[kind]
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
