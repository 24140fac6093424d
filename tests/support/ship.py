"""Gives each built-in suite whose scenarios have changed its next version.

python tests/support/ship.py
"""

import json

from pytest_soclab.lab.lab import Lab
from pytest_soclab.runs import shipped
from pytest_soclab.scoring.report import BASIC
from pytest_soclab.tracks import BUILT_IN, RESPONSE


def changed_suites():
    """The digests of each suite whose files are not those of its latest version."""
    loader, changed = Lab(tracks=BUILT_IN).loader, {}
    for track in BUILT_IN.values():
        name = BASIC if track is RESPONSE else track.name
        digests = {path.stem: loader.load(path).digest for path in track.files()}
        known = shipped.versions(name)
        if not known or digests != known[max(known)]:
            changed[name] = digests
    return changed


if __name__ == "__main__":
    for name, digests in changed_suites().items():
        path = shipped.SUITES / f"{name}.{max(shipped.versions(name), default=0) + 1}.json"
        path.write_text(json.dumps(digests, indent=0, sort_keys=True) + "\n")
        print(f"Wrote {path}")
