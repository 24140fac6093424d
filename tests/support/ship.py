"""Gives each built-in suite whose scenarios have changed its next version.

A version that is in `shipped.UNRELEASED` is rewritten instead.

python tests/support/ship.py
"""

import json
from importlib.resources import files

from pytest_soclab.exam.incident import GENERATOR
from pytest_soclab.lab.lab import Lab
from pytest_soclab.runs import shipped
from pytest_soclab.scoring.report import EXAM
from pytest_soclab.tracks import BUILT_IN, RESPONSE
from pytest_soclab.tracks.suites import SUITES, names_of


def changed_suites():
    """The digests of each suite whose files are not those of its latest version."""
    loader, changed = Lab(tracks=BUILT_IN).loader, {}
    further = {name: track for name, track in BUILT_IN.items() if track is not RESPONSE}
    for name, track in (SUITES | further).items():
        cases = map(loader.load, track.files())
        digests = {each: case.digest for case in cases for each in names_of(case)}
        if name == EXAM:
            runbook = (files("pytest_soclab.exam") / "runbook.md").read_text(encoding="utf-8")
            digests |= shipped.exam_parts(GENERATOR, runbook)
        known = shipped.versions(name)
        if not known or digests != known[max(known)]:
            changed[name] = digests
    return changed


def version_to_write(name):
    latest = max(shipped.versions(name), default=0)
    return latest if f"{name}.{latest}" in shipped.UNRELEASED else latest + 1


if __name__ == "__main__":
    for name, digests in changed_suites().items():
        path = shipped.SUITES / f"{name}.{version_to_write(name)}.json"
        path.write_text(json.dumps(digests, indent=0, sort_keys=True) + "\n")
        print(f"Wrote {path}")
