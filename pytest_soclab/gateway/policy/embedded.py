"""The policy in this process, on rego-cpp."""

import json
import re
import threading
from functools import lru_cache
from typing import Any

from regopy import Interpreter, LogLevel, RegoError

from pytest_soclab.errors import FileError, PolicyError
from pytest_soclab.gateway.decision import UNDEFINED, Decision
from pytest_soclab.gateway.policy.source import Source

_ENTRYPOINT = "soclab/decision"


class Embedded:
    """Takes portable policies only. Those are pure, so a decision can be remembered."""

    name = "embedded"

    def __init__(self, source: Source) -> None:
        self._lock = threading.Lock()  # An interpreter gives wrong answers when it is shared.
        self._decide = lru_cache(maxsize=1024)(self._evaluate)
        self._rego = Interpreter()
        self._rego.log_level = LogLevel.NONE
        self._rego.strict_built_in_errors = True
        for path, text in source.modules.items():
            try:
                self._rego.add_module(path.name, text)
            except RegoError as error:
                raise FileError(
                    path, _line(error, text), f"not valid Rego: {_cause(error)}"
                ) from None
        try:
            if source.data:
                self._rego.add_data_json(json.dumps(source.data, ensure_ascii=False))
            self._bundle = self._rego.build(None, [_ENTRYPOINT])
        except RegoError as error:
            raise PolicyError(f"the policy does not compile: {_cause(error)}") from None
        if not self._bundle.ok():
            raise PolicyError("the policy does not compile. `opa check --strict` will say why.")

    def decide(self, facts: dict[str, Any]) -> Decision:
        # `set_input` would cut text at NUL, wrap integers and strip quotes.
        return self._decide(json.dumps(facts, ensure_ascii=False, allow_nan=False))

    def _evaluate(self, term: str) -> Decision:
        try:
            with self._lock:
                self._rego.set_input_term(term)
                output = self._rego.query_bundle_entrypoint(self._bundle, _ENTRYPOINT)
                failure = None if output.ok() else _cause(output)
        except (RegoError, ValueError) as error:
            failure = _cause(error)
        if failure is not None:
            raise PolicyError(f"the policy failed: {failure}")
        if not output.results or not output.results[0].expressions:
            raise PolicyError(UNDEFINED)
        return Decision.parse(output.results[0].expressions[0])

    def close(self) -> None:
        self._decide.cache_clear()


def _cause(error: object) -> str:
    """The message inside rego-cpp's dump of an error."""
    dump = str(error)
    if message := re.search(r"errormsg (\d+):", dump):
        return dump[message.end() : message.end() + int(message[1])]
    return " ".join(dump.split())[:300]


def _line(error: RegoError, text: str) -> int | None:
    offset = re.search(r"\.rego\|(\d+)\|", str(error))
    return text.encode().count(b"\n", 0, int(offset[1])) + 1 if offset else None
