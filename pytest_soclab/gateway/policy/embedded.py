"""Evaluates the policy in this process, with rego-cpp."""

import json
import re
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from regopy import Interpreter, LogLevel, RegoError

from pytest_soclab.errors import FileError, PolicyError, SoclabError
from pytest_soclab.gateway.decision import UNDEFINED, Decision
from pytest_soclab.gateway.policy.portable import GET_OPA
from pytest_soclab.gateway.policy.source import Source

_ENTRYPOINT = "soclab/decision"


class Embedded:
    """Runs portable policies only. Their decisions depend on the input alone, and are cached."""

    name = "embedded"

    def __init__(self, source: Source) -> None:
        self._lock = threading.Lock()  # An interpreter gives wrong answers when it is shared.
        self._decide = lru_cache(maxsize=1024)(self._evaluate)
        self._source = source
        self._rego = Interpreter()
        self._rego.log_level = LogLevel.NONE
        self._rego.strict_built_in_errors = True
        for index, (path, text) in enumerate(source.modules.items()):
            try:
                self._rego.add_module(f"module-{index}.rego", text)
            except RegoError as error:
                raise _compile_error(source, str(error), path) from None
        try:
            if source.data:
                self._rego.add_data_json(json.dumps(source.data, ensure_ascii=False))
            self._bundle = self._rego.build(None, [_ENTRYPOINT])
        except RegoError as error:
            raise _compile_error(source, str(error)) from None
        if not self._bundle.ok():
            raise _compile_error(source, _dump(self._bundle))

    def decide(self, facts: dict[str, Any]) -> Decision:
        try:
            term = json.dumps(facts, ensure_ascii=False, allow_nan=False)
        except ValueError as error:
            raise PolicyError(f"the policy's input is not JSON: {error}") from None
        return self._decide(term)

    def _evaluate(self, term: str) -> Decision:
        try:
            with self._lock:
                # `set_input` would cut text at NUL, wrap integers and strip quotes.
                self._rego.set_input_term(term)
                output = self._rego.query_bundle_entrypoint(self._bundle, _ENTRYPOINT)
                failure = None if output.ok() else _dump(output)
        except (RegoError, ValueError) as error:
            failure = str(error)
        if failure is not None:
            path, line = _place(self._source, failure)
            where = f" at {path}:{line}" if path else ""
            raise PolicyError(f"the policy failed{where}: {_cause(failure)}")
        if not output.results or not output.results[0].expressions:
            raise PolicyError(UNDEFINED)
        return Decision.parse(output.results[0].expressions[0])

    def close(self) -> None:
        self._decide.cache_clear()


def _dump(failed: Any) -> str:
    """The first error of a failed build or query. `str` would give only "<error>"."""
    node = failed.node()
    return str(node.at(0).json() if len(node) else node.json())


def _compile_error(source: Source, dump: str, module: Path | None = None) -> SoclabError:
    path, line = _place(source, dump)
    cause = f"{_cause(dump)}. If the Rego is right, the embedded engine cannot parse it. {GET_OPA}"
    if path or module:
        return FileError(path or module, line, f"not valid Rego: {cause}")
    return PolicyError(f"the policy does not compile: {cause}")


def _cause(dump: str) -> str:
    """The message inside rego-cpp's dump of an error."""
    if message := re.search(r"errormsg (\d+):", dump):
        return dump[message.end() : message.end() + int(message[1])]
    return " ".join(dump.split())[:300]


def _place(source: Source, dump: str) -> tuple[Path | None, int | None]:
    found = re.search(r"module-(\d+)\.rego\|(\d+)\|", dump)
    if not found:
        return None, None
    path, text = list(source.modules.items())[int(found[1])]
    return path, text.encode().count(b"\n", 0, int(found[2])) + 1
