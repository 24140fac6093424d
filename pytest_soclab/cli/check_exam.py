"""The part of `soclab check` that proves exam files, and the built-in exam as a whole."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from pytest_soclab.cli import project
from pytest_soclab.exam.case import ExamCase
from pytest_soclab.lab.lab import Lab
from pytest_soclab.proof import giveaways
from pytest_soclab.proof.contenders import CAREFUL, CONTENDERS, objections
from pytest_soclab.proof.exam import Trial, try_files
from pytest_soclab.proof.exam_file import CLAIMS
from pytest_soclab.proof.exam_shape import shape
from pytest_soclab.proof.standing import standing
from pytest_soclab.reports.text import printable
from pytest_soclab.scoring.report import EXAM
from pytest_soclab.tracks.suites import SUITES
from pytest_soclab.world.case import Case


@contextmanager
def _open_lab(args: argparse.Namespace) -> Iterator[Lab]:
    with project.open_lab(args) as lab:
        lab.seed = args.seed
        yield lab


def proved(lab: Lab, cases: Sequence[Case], args: argparse.Namespace) -> bool:
    files = {case.sources[0].path: case for case in cases if isinstance(case, ExamCase)}
    built_in = {path.stem for path in SUITES[EXAM].files()}
    whole = built_in <= {file.id for file in files.values()}
    print(f"Drawing {len(files)} exam files from the seed {args.seed}.", flush=True)
    counts = {path: whole and file.id in built_in for path, file in files.items()}
    trials = try_files(partial(_open_lab, args), counts)
    for path in files:
        for flaw in trials[path].flaws:
            print(printable(f"{path}: {' and '.join(flaw.variants)}: not true that"))
            print(printable(f"  {CLAIMS[flaw.code]}: {flaw.found}"))
    sound = sum(not trial.flaws for trial in trials.values())
    print(f"{sound} of {len(files)} exam files proved:")
    broken = {flaw.code for trial in trials.values() for flaw in trial.flaws}
    for code, claim in CLAIMS.items():
        print(f"  {claim}{'  NOT PROVED' if code in broken else ''}")
    if not whole:
        return not broken
    suite = [trials[path] for path in files if counts[path]]
    its_files = [file for path, file in files.items() if counts[path]]
    verdicts = [_has_its_shape(its_files, suite), _ranks_rightly(lab, suite), _hides_it(suite)]
    return all(verdicts) and not broken


def _has_its_shape(files: Sequence[ExamCase], suite: Sequence[Trial]) -> bool:
    victims = [count for trial in suite for count in trial.victims]
    facts = dict(shape([case.file for case in files], victims))
    print("\nThe suite has:")
    for found, wanted in facts.items():
        print(f"  {found}{f'  NOT PROVED: it should have {wanted}' if wanted else ''}")
    return not any(facts.values())


def _ranks_rightly(lab: Lab, suite: Sequence[Trial]) -> bool:
    cases = [case for trial in suite for case in trial.results]
    results = {name: [case[name] for case in cases] for name in (CAREFUL, *CONTENDERS)}
    table = {name: standing(lab, EXAM, own) for name, own in results.items()}
    print(f"\nNo shortcut pays. The level, the score and the cases passed, of {len(cases)}:")
    sound = True
    for name, (level, score, passed) in table.items():
        against = "; ".join(objections(name, results[name], table))
        note = f"  NOT PROVED: {against}" if against else ""
        print(printable(f"  {name:<24}{level}{score:>7.1f}{passed:>5}{note}"))
        sound = sound and not against
    return sound


def _hides_it(suite: Sequence[Trial]) -> bool:
    suspects = giveaways.suspects([trial.tally for trial in suite])
    found = [suspect for suspect in suspects if suspect.gives_away]
    print(f"\nNo single field gives hostile events away. The worst of {len(suspects):,} marks:")
    for suspect in (found or suspects)[:3]:
        print(f"  {suspect} are hostile{'  NOT PROVED' if found else ''}")
    return not found
