"""Takes pickled requests on standard input, and answers each with a line of JSON."""

import json
import os
import pickle
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import duckdb

from pytest_soclab.errors import SoclabError
from pytest_soclab.telemetry.messages import MEMORY_BYTES, TOO_BIG, Load
from pytest_soclab.telemetry.schema import QueryError
from pytest_soclab.telemetry.view import View
from pytest_soclab.telemetry.worker import kql, lookups, query
from pytest_soclab.telemetry.worker.database import Database
from pytest_soclab.telemetry.worker.names import details_of

# For a wide table DuckDB reserves many times what it touches. The store watches what it touches.
_RESERVED_BYTES = 8 * MEMORY_BYTES


def _prepare(
    database: Database,
    drops: Sequence[str],
    loads: Sequence[Load],
    view: View,
    keys: Mapping[str, str],
) -> None:
    for key in drops:
        database.drop(key)
    for load in loads:
        database.load(load)
    database.show(view, keys)


_REQUESTS: dict[str, Callable[..., Any]] = {
    "prepare": _prepare,
    "run": query.run,
    "kql": lambda _, *arguments: kql.translated(*arguments),
    "schemas": lookups.schemas,
    "records": lookups.records,
    "describe": lookups.describe,
}


def _limit_memory() -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (_RESERVED_BYTES, _RESERVED_BYTES))


def _listen(requests: SimpleQueue[tuple[str, tuple[Any, ...]]]) -> None:
    """The input ends when the parent does, and then this process ends even during a query."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _reply(database: Database, name: str, arguments: tuple[Any, ...]) -> dict[str, Any]:
    try:
        return {"result": _REQUESTS[name](database, *arguments)}
    except QueryError as error:
        return {"invalid": str(error)}
    except RecursionError:
        return {"invalid": "The query or its result is nested too deeply. Write it flatter."}
    except (MemoryError, duckdb.OutOfMemoryException):
        return {"invalid": TOO_BIG}
    except OverflowError:
        return {"invalid": "A value in the result is out of range. Cast it to VARCHAR."}
    except duckdb.Error as error:
        return {"broken": details_of(error)["exception_message"]}
    except SoclabError as error:
        return {"broken": str(error)}


def main() -> None:
    _limit_memory()
    requests: SimpleQueue[tuple[str, tuple[Any, ...]]] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    _, files = requests.get()
    database = Database([Path(file) for file in files])
    while True:
        print(json.dumps(_reply(database, *requests.get())), flush=True)


if __name__ == "__main__":
    main()
