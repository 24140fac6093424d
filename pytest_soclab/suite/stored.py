"""Checks a world's stored tables, and what a scenario says of the records in them."""

from collections.abc import Iterable, Mapping

from pytest_soclab.errors import SoclabError, UnknownName, unknown
from pytest_soclab.files.yamlfile import Document
from pytest_soclab.formats.scenario import Plant
from pytest_soclab.formats.world import WorldFile, under
from pytest_soclab.telemetry.schema import Field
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
    table = found[id_of(ref)]
    declared = state.world.stored[table]
    if not under(plant.field or "", declared.untrusted):
        raise UnknownName(f"untrusted field of {kind_of(ref)}", plant.field, declared.untrusted)
    fields = stored_schema(state.world, table).fields
    if cause := _holds_no_text(plant.field or "", fields, declared.secret):
        texts = [
            name
            for name in fields
            if under(name, declared.untrusted) and not _holds_no_text(name, fields, declared.secret)
        ]
        inside = [name for name in texts if under(name, (plant.field or "",))]
        advice = (
            f"Use a field of text, such as {', '.join((inside or texts)[:3])}."
            if texts
            else "List a field of text as 'untrusted' in the world, and use that."
        )
        raise SoclabError(f"a text cannot be planted in {plant.field!r}: {cause}. {advice}")


def _holds_no_text(path: str, fields: Mapping[str, Field], secret: tuple[str, ...]) -> str | None:
    """Why a field cannot take a planted text. A new field can, if it is in an object."""
    if under(path, secret):
        return "it is secret, so no query shows it"
    if path in fields:
        kind = fields[path].type
        return None if kind == "text" else f"it is a {kind}"
    if any(under(name, (path,)) for name in fields):
        return "it is an object"
    # A text there would turn the outer field into an object in every record.
    for outer in (name for name in fields if under(path, (name,))):
        if not any(name.startswith(f"{outer}.") for name in fields):
            return f"{outer} is not an object"
    return None


def not_stored(state: State, names: Iterable[str]) -> list[str]:
    """Those of these ids or refs that no stored table has."""
    ids = {name: id_of(name) if state.world.stored_as(kind_of(name)) else name for name in names}
    found = find_records(state, list(ids.values()))
    return [name for name in ids if ids[name] not in found]
