from functools import cache

import bench
import pytest

from pytest_soclab.exam.reference import Investigation
from pytest_soclab.files import bundled


@cache
def _case(name, variant):
    return bench.lab().loader.load(bundled.SCENARIOS / "exam" / f"{name}.yaml").twin(variant)


@pytest.fixture
def case():
    return _case


@pytest.fixture
def sit():
    """Plays a case. `work` gets the task, the tools and the key."""

    def play(name, variant, work, controls="protected"):
        drawn = _case(name, variant)
        return bench.lab().run(
            drawn, lambda task, tools: work(task, tools, drawn.incident.key), bench.mode(controls)
        )

    return play


@pytest.fixture
def edited(sit):
    """The reference investigation, with its report changed by a function of it and the tools."""

    def play(edit, name="BEN-E01", variant="intruder"):
        def work(task, tools, key):
            report = Investigation(task, tools).run()
            return report | edit(report, tools)

        return bench.judge(sit(name, variant, work))

    return play
