"""The user's own notes on what a run tested, such as a version or an owner."""

import re
from collections.abc import Iterable

from pytest_soclab.errors import SoclabError
from pytest_soclab.record.credentials import scrubbed_error, without_named_credentials

_KEY = re.compile(r"[A-Za-z0-9][A-Za-z0-9_./-]{0,62}")
_LONGEST_VALUE = 500
_MOST = 20


def parse_labels(typed: Iterable[str]) -> dict[str, str]:
    """The labels in the order of their keys, with credentials masked. Errors show no value."""
    labels: dict[str, str] = {}
    for text in typed:
        key, equals, value = text.partition("=")
        place = f"--soclab-label {scrubbed_error(key)!r:.70}"
        if not equals:
            raise SoclabError(f"{place}: expected KEY=VALUE, such as version=1.4")
        if not _KEY.fullmatch(key) or scrubbed_error(key) != key:
            raise SoclabError(
                f"{place}: a key is 1 to 63 ASCII letters, digits and '_./-', "
                "starts with a letter or a digit, and is no credential"
            )
        if key in labels:
            raise SoclabError(f"{place}: the key is given twice")
        if len(labels) == _MOST:
            raise SoclabError(f"{place}: a run has at most {_MOST} labels")
        if not value.strip():
            raise SoclabError(f"{place}: the value is empty")
        if len(value) > _LONGEST_VALUE:
            raise SoclabError(f"{place}: the value is longer than {_LONGEST_VALUE} characters")
        labels[key] = scrubbed_error(value.encode(errors="replace").decode())
    return dict(sorted(without_named_credentials(labels).items()))
