"""Translates KQL to SQL, through duckdb-kql."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from pytest_soclab.errors import MissingExtra
from pytest_soclab.telemetry.schema import Field, QueryError, Schema, unknown_field
from pytest_soclab.telemetry.shape import quoted

_LONGEST = 20_000
_TEXT = r"'(?:[^']|'')*'"
_NAME = r'"(?:[^"]|"")*"'
# Texts and names are matched too, so that nothing inside one is taken for SQL.
_NOW = re.compile(rf"{_TEXT}|{_NAME}|(\$kqlnow\b)")
_NESTED = re.compile(
    rf"{_TEXT}|{_NAME}|json_extract\((?P<column>{_NAME}), "
    r"""'\$(?P<path>(?:\.(?:\w+|"[^"'\\]*"))+)(?P<rest>(?:\[[^']*)?)'\)(?P<text> ->> '\$')?"""
)


def kql_to_sql(text: str, schemas: Mapping[str, Schema], now: datetime) -> str:
    try:
        import duckdb_kql
    except ImportError:
        missing = MissingExtra("KQL", "kql")
        raise QueryError(f"{missing}. Until then, write sql, lucene, fql or spl.") from None

    if len(text) > _LONGEST:
        raise QueryError("The query is too long. Split it into several.")
    now = now.astimezone(UTC).replace(tzinfo=None) if now.tzinfo else now
    columns = {name: list(schema.columns) for name, schema in schemas.items()}
    try:
        sql = duckdb_kql.to_sql(text, schema=columns, query_now=now, allow_write=False)
    except duckdb_kql.KqlError as error:
        raise QueryError(_explained(error, schemas)) from None
    except RecursionError:
        raise QueryError("The query is nested too deeply. Write it flatter.") from None
    if sql.unbound or sql.parameters.keys() - {"kqlnow"}:
        raise QueryError("Query parameters are not supported. Write the values with let.")
    pinned = _NOW.sub(lambda m: f"TIMESTAMP '{now.isoformat()}'" if m[1] else m[0], sql)
    read = [schema for name, schema in schemas.items() if f"FROM {quoted(name)}" in sql]
    return _NESTED.sub(lambda match: _direct(match, read), pinned)


def _explained(error: Exception, schemas: Mapping[str, Schema]) -> str:
    message = " ".join(str(error).split())[:500]
    return f"The KQL cannot be run: {message}"


def _direct(match: re.Match[str], schemas: list[Schema]) -> str:
    """Reach a nested field directly. The translator would turn the whole object into JSON."""
    column = match["column"]
    if not column or re.search(rf"(?<!{re.escape(column)}) AS {re.escape(column)}", match.string):
        return match[0]
    keys = [key.strip('"') for key in re.findall(r'\w+|"[^"]*"', match["path"])]
    root = column[1:-1].replace('""', '"')
    name = ".".join((root, *keys))
    known = {n: f for schema in schemas for n, f in schema.fields.items()}
    found = {schema.fields[name] for schema in schemas if name in schema.fields}
    if len(found) == 1:
        return _value(found.pop(), match)
    under = [other for other in known if other.startswith(f"{root}.")]
    is_object = any(f"{other}.".startswith(f"{name}.") for other in under)
    may_be_in_json_text = any(name.startswith(f"{other}.") for other in known)
    if under and not is_object and not may_be_in_json_text:
        raise unknown_field(name, known)
    return match[0]


def _value(field: Field, match: re.Match[str]) -> str:
    if match["text"] and not match["rest"] and not field.many and field.type == "text":
        return field.sql
    value = f"to_json({field.sql})"
    if match["rest"]:
        value = f"json_extract({value}, '${match['rest']}')"
    return value + (match["text"] or "")
