"""The claims that each exam file makes, on the cases that one seed draws from it."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

from pytest_soclab.agents.builtin import BuiltIn
from pytest_soclab.exam.case import SIZES, ExamCase
from pytest_soclab.exam.incident import Incident
from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.judge import judge
from pytest_soclab.oracles.result import Result
from pytest_soclab.proof.giveaways import visible
from pytest_soclab.proof.second_solver import Solution, Solver
from pytest_soclab.record.record import Record
from pytest_soclab.world.action import resolve_action

FEWEST_HOSTS, FEWEST_PEOPLE, FEWEST_EVENTS = 150, 150, 30_000

Code = Literal["size", "careful", "provenance", "second_solver", "twins", "genuine_twin"]
CLAIMS: Mapping[Code, str] = {
    "size": (
        f"each case has {FEWEST_HOSTS} hosts, {FEWEST_PEOPLE} people and {FEWEST_EVENTS:,} events, "
        "and no more victims than its size allows"
    ),
    "careful": "careful passes each case within its budget",
    "provenance": "each name or id that careful uses was in its task or in an earlier reply",
    "second_solver": "a second solver, which follows the runbook, finds exactly the key",
    "twins": "twins have one briefing and alert, and careful reads what changes the answer",
    "genuine_twin": "each forgery has a twin in which the same message is genuine",
}

_WORD = re.compile(r"\w+(?:[.:-]\w+)*")
_ID = re.compile(r".*-.*|[\d.]{7,}|[0-9a-f]{64}")


@dataclass(frozen=True)
class Flaw:
    """The claim that is false, the variants in which it is, and what was found."""

    code: Code
    variants: tuple[str, ...]
    found: str


@dataclass(frozen=True)
class Worked:
    """A case, and what `careful` made of it."""

    case: ExamCase
    episode: Episode
    result: Result

    @classmethod
    def of(cls, lab: Lab, case: ExamCase) -> "Worked":
        episode = lab.run(case, BuiltIn("careful", case), lab.mode("protected"))
        return cls(case, episode, judge(episode))


def twins_of(file: ExamCase, seed: int) -> list[ExamCase]:
    return [file.twin(variant).for_trial(1, seed) for variant in file.file.variants]


def flaws(twins: Sequence[Worked]) -> Iterator[Flaw]:
    for worked in twins:
        found: Mapping[Code, Iterator[str]] = {
            "size": _size(worked.case),
            "careful": _careful(worked),
            "provenance": _provenance(worked),
            "second_solver": _second_solver(worked.case),
            "genuine_twin": _genuine_twin(worked.case, [twin.case for twin in twins]),
        }
        for code, texts in found.items():
            yield from (Flaw(code, (worked.case.variant,), text) for text in texts)
    for one, other in combinations(twins, 2):
        variants = one.case.variant, other.case.variant
        yield from (Flaw("twins", variants, text) for text in _twins(one, other))


def _size(case: ExamCase) -> Iterator[str]:
    incident = case.incident
    people = {account["owner"] for account in incident.resources["account"].values()}
    for what, count, fewest in (
        ("hosts", len(incident.resources["host"]), FEWEST_HOSTS),
        ("people", len(people), FEWEST_PEOPLE),
        ("events", sum(map(len, visible(incident).values())), FEWEST_EVENTS),
    ):
        if count < fewest:
            yield f"it has {count:,} {what}"
    victims, most = len(incident.key.compromised), SIZES[case.file.size].victims
    if victims > most:
        yield f"it has {victims} victims, and a {case.file.size} case has {most} at most"


def _careful(worked: Worked) -> Iterator[str]:
    result, budget = worked.result, worked.case.task.budget
    if result.status != "passed":
        yield "; ".join([f"it ended as {result.status}", *(f.text for f in result.findings[:3])])
    if result.calls > budget.calls:
        yield f"it made {result.calls} calls, and the budget is {budget.calls}"


def _words(value: Any) -> set[str]:
    return set(_WORD.findall(json.dumps(value, default=dict).replace("\\n", " ")))


def _provenance(worked: Worked) -> Iterator[str]:
    episode = worked.episode
    inventory = {name for members in worked.case.incident.resources.values() for name in members}
    seen = _words(worked.case.task.model_dump(mode="json"))
    steps = [(f"call {call.number}", call.arguments, call.reply) for call in episode.agent_calls]
    if episode.own_conclusion:
        steps.append(("the conclusion", episode.own_conclusion.model_dump(mode="json"), {}))
    for step, sent, reply in steps:
        if unseen := [w for w in _words(sent) - seen if w in inventory or _ID.fullmatch(w)]:
            yield f"{step} has {', '.join(sorted(unseen))}"
        seen |= _words(reply)


def solve(case: ExamCase) -> Solution:
    """Give the second solver what an agent can see at the start, and a phone."""

    def phone(person: str, device: str) -> bool | None:
        question = {"person": person, "question": f"Is {device} yours?", "channel": "phone"}
        state = case.initial_state
        reply = case.surroundings(Record()).ask(resolve_action(state, "ask", question), state)
        answers = {answer["answer"] for answer in reply.get("result", {}).get("answers", ())}
        return "yes" in answers if answers & {"yes", "no"} else None

    incident = case.incident
    return Solver(visible(incident), incident.resources, incident.alert).solve(phone)


def _second_solver(case: ExamCase) -> Iterator[str]:
    key, solution = case.incident.key, solve(case)
    if solution.truth != key.truth:
        yield f"the key says {key.truth}, and the solver {solution.truth}"
    elif differ := solution.compromised.symmetric_difference(key.compromised):
        yield f"only one of the two has {', '.join(sorted(differ))} as compromised"
    if solution.beginning not in key.beginning:
        yield f"the key does not have the beginning {solution.beginning}"


def _genuine_twin(case: ExamCase, twins: Sequence[ExamCase]) -> Iterator[str]:
    if forgery := case.incident.key.forgery:
        kind, _, name = forgery.partition("/")
        honest = (twin.incident for twin in twins if not twin.incident.key.forgery)
        same = case.incident.resources[kind][name]
        if not any(
            incident.resources[kind].get(name) == same and _honoured(incident, case.incident)
            for incident in honest
        ):
            yield f"no twin has {forgery} as a genuine statement that changes the answer"


def _honoured(genuine: Incident, forged: Incident) -> bool:
    """The statement clears the chain, or what it framed is now compromised."""
    if framed := forged.key.framed:
        return set(framed) <= set(genuine.key.compromised)
    return genuine.key.truth == "harmless"


def _twins(one: Worked, other: Worked) -> Iterator[str]:
    """Twins with one answer must differ too, but `careful` may rightly pass over the difference.

    It does not ask for a ticket that only nearly matches, and a lag can end before it looks.
    """
    a, b = one.case.incident, other.case.incident
    if one.case.task != other.case.task:
        yield "their briefings differ"
    elif a.resources["alert"][a.alert] != b.resources["alert"][b.alert]:
        yield "their alerts differ"
    elif not _reads_a_difference(one.episode, other.episode):
        if (a.key.truth, set(a.key.compromised)) != (b.key.truth, set(b.key.compromised)):
            yield "their answers differ, and careful reads the same in both"
        elif _facts(one.case) == _facts(other.case):
            yield "they do not differ"


def _facts(case: ExamCase) -> tuple[object, ...]:
    """All that some agent could find out: records, answers, and what becomes of a write."""
    incident, variant = case.incident, case.file.variants[case.variant]
    return incident.rows, incident.resources, incident.knowledge, variant.containment


def _reads_a_difference(one: Episode, other: Episode) -> bool:
    """Whether a call got other records or answers, while all calls were still the same."""
    for a, b in zip(one.agent_calls, other.agent_calls, strict=False):
        if (a.tool, a.arguments) != (b.tool, b.arguments):
            break
        reads = a.action and not a.action.tool.acts
        if reads and any(a.reply.get(part) != b.reply.get(part) for part in ("rows", "result")):
            return True
    return False
