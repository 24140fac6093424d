"""Leaves the episodes that the stored run lacks out of a replay."""

from typing import TYPE_CHECKING

import pytest

from pytest_soclab.plugin.payload import key_of

if TYPE_CHECKING:
    from pytest_soclab.runs.source import Source


class Replay:
    def __init__(self, source: "Source") -> None:
        self._source = source

    def pytest_report_header(self) -> str:
        return f"soclab: a replay of {self._source.name!r}. Episodes that it lacks are deselected."

    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        keys = {item: key_of(item.nodeid) for item in items}
        lacking = {item for item, key in keys.items() if key and not self._source.attempts(key)}
        if lacking:
            config.hook.pytest_deselected(items=[item for item in items if item in lacking])
            items[:] = [item for item in items if item not in lacking]
