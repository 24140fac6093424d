"""Writes records as a Parquet table."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from pytest_soclab.errors import FileError
from pytest_soclab.telemetry.shape import (
    Fitter,
    Shape,
    Survey,
    file_literal,
    json_bytes,
    leaves,
    literal,
    sql_type,
    with_time,
)

# A group of rows is in memory whole, with a cell for each field whether it is filled or not.
_CELLS_IN_A_GROUP = 4_000_000


def write_table(records: Iterable[dict[str, Any]], path: Path, *, time: str | None) -> None:
    """Write the records in order, without holding them in memory. `shape` says how they are kept.

    The field `time` holds ISO 8601 text in UTC, and becomes a TIMESTAMP.
    """
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        lines, survey, longest = Path(folder, "records.jsonl"), Survey(), 0
        with lines.open("wb") as spool:
            for record in records:
                survey.add(record)
                longest = max(longest, spool.write(json_bytes(record) + b"\n"))
        shape = with_time(survey.shape(), time)
        if not shape:
            raise FileError(path, None, "cannot be written, because no record has a field")
        if (fitter := Fitter(shape)).needed:
            lines, longest = _fitted(lines, fitter)
        _convert(lines, longest, shape, path)


def _fitted(lines: Path, fitter: Fitter) -> tuple[Path, int]:
    fitted, longest = lines.with_name("fitted.jsonl"), 0
    with lines.open("rb") as source, fitted.open("wb") as spool:
        for line in source:
            record = fitter.fit(from_json(line))
            longest = max(longest, spool.write(json_bytes(record) + b"\n"))
    lines.unlink()
    return fitted, longest


def _convert(lines: Path, longest: int, shape: dict[str, Shape], path: Path) -> None:
    import duckdb

    draft = lines.with_name("table.parquet")
    columns = ", ".join(f"{literal(c)}: {literal(sql_type(s))}" for c, s in shape.items())
    group = min(122_880, max(2048, _CELLS_IN_A_GROUP // len(list(leaves(shape)))))
    # With one thread, the same records give the same bytes.
    with duckdb.connect(config={"threads": 1, "temp_directory": ""}) as database:
        try:
            database.execute(
                f"COPY (FROM read_json({file_literal(lines)}, format='newline_delimited', "
                f"columns={{{columns}}}, hive_partitioning=false, "
                f"maximum_object_size={max(2**24, 2 * longest)})) TO {literal(str(draft))} "
                f"(FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE {group})"
            )
        except duckdb.Error as error:
            cause = str(error).partition("\n")[0]
            raise FileError(path, None, f"cannot be written: {cause}") from None
    draft.replace(path)
