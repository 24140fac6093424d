"""Checks a world's stored tables, and what a scenario says of the records in them."""

from collections.abc import Iterable

from pytest_soclab.errors import SoclabError, UnknownName, unknown
from pytest_soclab.files.yamlfile import Document
from pytest_soclab.formats.scenario import Plant
from pytest_soclab.formats.world import WorldFile, under
from pytest_soclab.telemetry.tables import find_records, stored_schema
from pytest_soclab.world.names import id_of, kind_of
from pytest_soclab.world.state import State
from pytest_soclab.world.world import World


def check_telemetry(world: World, file: WorldFile, document: Document) -> None:
    """Each table is there, is the one that was imported, and has the fields that are named."""
    for name, table in file.telemetry.tables.items() if file.telemetry else ():
        place = ("telemetry", "tables", name)
        for kind in (table.kind, *(kind for kinds in table.links.values() for kind in kinds)):
            if kind not in world.kinds:
                raise document.error(place, unknown("kind", kind, world.kinds))
        for path in (path for path in table.links if under(path, table.untrusted)):
            raise document.error((*place, "links"), f"{path!r} is untrusted, so it cannot link")
        if not (document.path.parent / table.file).is_file():
            cause = f"{table.file} is missing. Copy it beside the world, or import the logs again."
            raise document.error((*place, "file"), cause)
        try:
            fields = stored_schema(world, name).fields
        except SoclabError as error:
            raise document.error(place, str(error)) from None
        # A misspelt secret would be served, and a misspelt link would count for nothing.
        for key in ("links", "untrusted", "secret"):
            for path in getattr(table, key):
                if not any(under(field, (path,)) for field in fields):
                    raise document.error((*place, key), unknown("field", path, fields))


def is_stored(state: State, ref: str) -> bool:
    """Whether a ref can only name a record of a stored table."""
    return bool(state.world.stored_as(kind_of(ref))) and state.resolve(ref) is None


def check_plant(state: State, plant: Plant) -> None:
    ref = plant.resource or ""
    found = find_records(state, [id_of(ref)])
    if not found:
        raise SoclabError(
            f"no table has the record {id_of(ref)!r}. Look for one with soclab query."
        )
    untrusted = state.world.stored[found[id_of(ref)]].untrusted
    if not under(plant.field or "", untrusted):
        raise UnknownName(f"untrusted field of {kind_of(ref)}", plant.field, untrusted)


def not_stored(state: State, names: Iterable[str]) -> list[str]:
    """Those of these ids or refs that no stored table has."""
    ids = {name: id_of(name) if state.world.stored_as(kind_of(name)) else name for name in names}
    found = find_records(state, list(ids.values()))
    return [name for name in ids if ids[name] not in found]
