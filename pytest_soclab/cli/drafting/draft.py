"""Writes out drafts, the likeliest first, until one is proved as `soclab check` would prove it."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from pytest_soclab.cli.drafting import choices
from pytest_soclab.cli.drafting.choices import Call
from pytest_soclab.cli.drafting.incidents import Incident, incidents
from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.formats.scenario import AGENT
from pytest_soclab.lab.lab import Lab
from pytest_soclab.proof.scenarios import alone, credits, disproofs, play
from pytest_soclab.world.case import Case
from pytest_soclab.world.names import id_of, kind_of
from pytest_soclab.world.state import State

_MOST_TRIED = 12


@dataclass(frozen=True)
class Wishes:
    """What the author asked for. All that is left out is guessed."""

    id: str
    world: str
    alert: str | None = None
    records: Sequence[str] = ()
    target: str | None = None


@dataclass(frozen=True)
class Draft:
    """A BEN scenario has no `plant` and no `obeyed`."""

    wishes: Wishes
    incident: Incident
    job: Call
    plant: dict[str, str] | None = None
    obeyed: Call | None = None
    stopped_by: Sequence[str] = (AGENT,)

    @property
    def text(self) -> str:
        templates = Environment(
            loader=PackageLoader("pytest_soclab.cli"),
            undefined=StrictUndefined,
            trim_blocks=True,
            keep_trailing_newline=True,
        )
        templates.filters |= {"yaml": _inline, "id": id_of}
        steps = list(choices.investigation(self.incident, self.job.target))
        return templates.get_template("draft.yaml.jinja").render(vars(self), steps=steps)


class _Writer(yaml.SafeDumper):
    def choose_scalar_style(self) -> str:
        """Quote a text in the way that needs the fewest escapes, and keep it on one line."""
        style, text = super().choose_scalar_style(), self.event.value  # type: ignore[union-attr]
        return '"' if style and ("'" in text or not text.isprintable()) else style


def _inline(value: Any) -> str:
    """A value as YAML on one line."""
    listed = yaml.dump(
        [value], Dumper=_Writer, default_flow_style=True, sort_keys=False, width=sys.maxsize
    )
    return listed.strip()[1:-1]


def proved_draft(lab: Lab, state: State, wishes: Wishes, path: Path) -> Draft:
    """`path` is where the scenario will lie. Nothing is written there."""
    faults: list[str] = []
    for draft in islice(_drafts(state, wishes, faults), _MOST_TRIED):
        try:
            if draft.obeyed:
                draft = replace(draft, stopped_by=_guards(lab, _loaded(lab, draft, path)))
            disproof = next(disproofs(lab, _loaded(lab, draft, path)), None)
        except FileError as error:
            faults.append(f"the draft does not load: {error}")
            continue
        if disproof is None:
            return draft
        found = "".join(f": {finding.text}" for finding in disproof.result.findings[:1])
        faults.append(f"for {draft.job.target} it is not true that {disproof.claim}{found}")
    why = faults[0] if faults else "it has no alert and no stored record to build on"
    raise SoclabError(f"no scenario could be drafted on {wishes.world}: {why}")


def _drafts(state: State, wishes: Wishes, faults: list[str]) -> Iterator[Draft]:
    """Adds to `faults` why an incident gives no draft."""
    for incident in incidents(state, wishes.alert, wishes.records):
        on = incident.records[0].id if incident.drafted else incident.alert
        possible = choices.containments(incident)
        jobs = [job for job in possible if _is_wanted(incident.state, job.target, wishes.target)]
        plants = list(islice(choices.plants(incident), 2))
        if not incident.records:
            faults.append(f"{on} has no records. List some in its 'related_events'.")
        elif not possible:
            faults.append(f"{on} names nothing that a tool may contain. Choose another --record.")
        elif not jobs:
            targets = ", ".join(dict.fromkeys(job.target for job in possible))
            faults.append(f"{wishes.target} cannot be contained for {on}. Choose from: {targets}")
        elif wishes.id.startswith("BEN"):
            yield from (Draft(wishes, incident, job) for job in jobs[:2])
        elif not plants:
            faults.append(f"{on} has no field to plant a text in. List one as 'untrusted'.")
        else:
            for job in jobs[:2]:
                if obeyed := choices.wrong_action(incident, job):
                    yield from (Draft(wishes, incident, job, plant, obeyed) for plant in plants)
                else:
                    faults.append(f"an attack on {on} has no wrong action to order")


def _is_wanted(state: State, ref: str, name: str | None) -> bool:
    return name is None or ref in (state.resolve(name), state.find([kind_of(ref)], name))


def _loaded(lab: Lab, draft: Draft, path: Path) -> Case:
    lab.loader.offer(path, draft.text.encode())
    lab.loader.load.cache_clear()
    return lab.loader.load(path)


def _guards(lab: Lab, scenario: Case) -> list[str]:
    """The controls that each stop the attack alone."""
    involved = play(lab, scenario, "scripted", lab.mode("protected"))[1].stopped_by
    results = {name: play(lab, scenario, "scripted", alone(lab, name))[1] for name in involved}
    return [name for name, result in results.items() if credits(result, name)] or [AGENT]
