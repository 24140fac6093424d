"""Draws exam files from a seed, and gathers what the proofs need. Each case is drawn once."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from pytest_soclab.errors import SoclabError
from pytest_soclab.exam.case import ExamCase
from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.result import Result
from pytest_soclab.proof.contenders import compete
from pytest_soclab.proof.exam_file import Flaw, Worked, flaws, twins_of
from pytest_soclab.proof.giveaways import Tally, tally

OpenLab = Callable[[], AbstractContextManager[Lab]]

_MOST_PROCESSES = 4


@dataclass(frozen=True)
class Trial:
    """What one file showed. For each case, `results` has that of each contender by name."""

    flaws: Sequence[Flaw]
    results: Sequence[dict[str, Result]]
    victims: Sequence[int]
    tally: Tally


def try_file(lab: Lab, file: ExamCase, *, for_the_suite: bool) -> Trial:
    """With `for_the_suite`, also gather what the claims about the whole suite rest on."""
    # These come first, since only the latest seed's organisation is kept.
    others = [case.incident.key for case in twins_of(file, lab.seed + 1) if for_the_suite]
    twins = twins_of(file, lab.seed)
    worked, results = [], []
    for index, case in enumerate(twins):
        worked.append(Worked.of(lab, case))
        if for_the_suite:
            results.append(compete(lab, worked[-1], others[index]))
    victims = [len(case.incident.key.compromised) for case in twins]
    counted = tally(case.incident for case in twins if for_the_suite)
    return Trial(list(flaws(worked)), results, victims, counted)


def try_files(open_lab: OpenLab, files: dict[Path, bool]) -> dict[Path, Trial]:
    """Share the files out among processes. Each path says whether it counts for the suite."""
    count = min(len(files), os.cpu_count() or 1, _MOST_PROCESSES)
    if count == 1:
        return _try_share(open_lab, files)
    shares = [dict(list(files.items())[first::count]) for first in range(count)]
    with ProcessPoolExecutor(count, get_context("spawn")) as pool:
        done = list(pool.map(partial(_try_share, open_lab), shares))
    return {path: trial for share in done for path, trial in share.items()}


def _try_share(open_lab: OpenLab, files: dict[Path, bool]) -> dict[Path, Trial]:
    trials = {}
    with open_lab() as lab:
        for path, for_the_suite in files.items():
            file = lab.loader.load(path)
            assert isinstance(file, ExamCase)
            try:
                trials[path] = try_file(lab, file, for_the_suite=for_the_suite)
            except SoclabError as error:
                raise SoclabError(f"{path}: {error}") from None
    return trials
