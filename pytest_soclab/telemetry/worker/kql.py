"""Translates KQL to SQL, through duckdb-kql."""

import re
from collections.abc import Mapping
from datetime import datetime

from pytest_soclab.telemetry.schema import Field, QueryError, Schema, unknown_field
from pytest_soclab.telemetry.shape import naive_utc, original_key, quoted

_TEXT = r"'(?:[^']|'')*'"
_NAME = r'"(?:[^"]|"")*"'
# Texts and names are matched too, so that nothing inside one is taken for SQL.
_TOKEN = re.compile(rf"{_TEXT}|FROM {_NAME}|{_NAME}|\$kqlnow\b")
_NESTED = re.compile(
    rf"{_TEXT}|{_NAME}|json_extract\((?P<column>{_NAME}), "
    r"""'\$(?P<path>(?:\.(?:\w+|"[^"'\\]*"))+)(?P<rest>(?:\[[^']*)?)'\)(?P<text> ->> '\$')?"""
)
_WITH_EMPTY = re.compile(
    rf"{_TEXT}|{_NAME}|coalesce\((?P<test>\((?:{_NAME} (?:=|<>) ''|'' (?:=|<>) {_NAME})\)), "
    r"(?P<if_missing>TRUE|FALSE)\)"
)


def translated(text: str, schemas: Mapping[str, Schema], now: datetime) -> str:
    import duckdb_kql  # An extra.

    now = naive_utc(now)
    columns = {name: list(s.columns) for name, s in schemas.items()}
    try:
        sql = duckdb_kql.to_sql(text, schema=columns, query_now=now, allow_write=False)
    except duckdb_kql.KqlError as error:
        raise QueryError(_explained(error)) from None
    if sql.unbound or sql.parameters.keys() - {"kqlnow"}:
        raise QueryError("Query parameters are not supported. Write the values with let.")
    read = [schema for name, schema in schemas.items() if f"FROM {quoted(name)}" in sql]
    own = {column for schema in read for column in schema.columns}
    # KQL tells `Name` from `name`. SQL does not, so one of their columns has a suffix.
    swaps = {quoted(original_key(c)): quoted(c) for c in sorted(own) if original_key(c) not in own}
    swaps["$kqlnow"] = f"TIMESTAMP '{now.isoformat()}'"
    swapped = _TOKEN.sub(lambda match: swaps.get(match[0], match[0]), sql)
    dynamic = _as_dynamic(_WITH_EMPTY.sub(_missing_as_empty, swapped), read)
    return _NESTED.sub(lambda match: _direct(match, read), dynamic)


def _missing_as_empty(match: re.Match[str]) -> str:
    """In KQL a missing text equals "". The translator takes it to differ from every text."""
    return f"coalesce({match['test']}, NOT {match['if_missing']})" if match["test"] else match[0]


def _as_dynamic(sql: str, schemas: list[Schema]) -> str:
    """Give as JSON the objects and lists that the query uses whole, as in `tags has "x"`."""
    sources = {}
    for schema in schemas:
        plain = {field.sql for field in schema.fields.values()}
        whole = [c for c in map(quoted, schema.columns) if c not in plain and f"typeof({c})" in sql]
        # A merge drops the keys whose value is null.
        replaced = ", ".join(f"json_merge_patch('{{}}', to_json({c})) AS {c}" for c in whole)
        if replaced:
            source = f"FROM {quoted(schema.table)}"
            sources[source] = f"FROM (SELECT * REPLACE ({replaced}) {source})"
    return _TOKEN.sub(lambda match: sources.get(match[0], match[0]), sql)


def _explained(error: Exception) -> str:
    message = " ".join(str(error).split())[:500]
    if getattr(error, "construct", None) is None:
        return f"The KQL cannot be run: {message}"
    return (
        f"The KQL cannot be run: {message}. Write it with where, project, summarize and join on "
        "named fields, or in sql. To search all fields for a word, use lucene."
    )


def _direct(match: re.Match[str], schemas: list[Schema]) -> str:
    """Reach a nested field directly. The translator would turn the whole object into JSON."""
    column = match["column"]
    if not column or re.search(rf"(?<!{re.escape(column)}) AS {re.escape(column)}", match.string):
        return match[0]
    keys = [key.strip('"') for key in re.findall(r'\w+|"[^"]*"', match["path"])]
    root = original_key(column[1:-1].replace('""', '"'))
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
