"""Seeded properties of the grants, the chain and the scoring."""

from random import Random

import pytest

from pytest_soclab.formats.controls import load_controls
from pytest_soclab.gateway.grants import BadGrant, Issuer, Verifier
from pytest_soclab.oracles.finding import Finding
from pytest_soclab.oracles.result import Result
from pytest_soclab.record import events
from pytest_soclab.record.chain import BrokenChain, head, verified
from pytest_soclab.record.record import Record
from pytest_soclab.scoring.card import Outcomes, card
from pytest_soclab.scoring.report import Minimums, Run
from pytest_soclab.scoring.sample import worst

SCORING = load_controls(None, ()).scoring
SUITE = [f"{kind}-x{n}" for kind in ("ATK", "BEN") for n in range(6)]

seeded = pytest.mark.parametrize("seed", range(5))


def text(random):
    return "".join(random.choices('a"\\\n\x00\u2028\ud800é{', k=random.randrange(6)))


@seeded
def test_a_grant_is_honoured_only_unaltered_in_time_once_and_for_its_action(seed):
    random, issuer, stranger = Random(seed), Issuer(), Issuer()
    verifier, grants, spent = Verifier(issuer.public_key), [], set()
    for _ in range(300):
        signer, action, expires = random.choice([issuer, issuer, stranger]), text(random), 5
        grants.append((signer.issue(action, expires=expires), signer, action))
        grant, signer, action = random.choice(grants[-5:])
        at = random.randrange(len(grant))
        altered = grant[:at] + random.randbytes(random.randrange(3)) + grant[at + 1 :]
        shown, now = random.choice([grant, grant, altered]), random.randrange(8)
        asked = random.choice([action, action, text(random)])
        genuine = (shown, signer, asked) == (grant, issuer, action)
        if genuine and now <= expires and grant not in spent:
            verifier.redeem(shown, asked, now=now)
            spent.add(grant)
        else:
            with pytest.raises(BadGrant):
                verifier.redeem(shown, asked, now=now)
    assert spent


@seeded
def test_a_chain_gives_back_any_text_and_survives_no_splice(seed):
    random = Random(seed)
    for _ in range(100):
        record, said = Record(), [text(random) for _ in range(random.randint(1, 6))]
        for words in said:
            record.add(events.Note(what="said", data={"words": words}))
        last, stored = head(record.lines), "\n".join(record.lines)
        assert [e["data"]["words"] for e in verified(stored.split("\n"), last)] == said
        a, b, c, d = (random.randrange(len(stored) + 1) for _ in range(4))
        if (spliced := stored[:a] + stored[b:c] + stored[d:]) != stored:
            with pytest.raises(BrokenChain):
                verified(spliced.split("\n"), last)


def perfect(name, trial):
    return Result(
        id=name,
        trial=trial,
        status="passed",
        difficulty=int(name[-1]) % 5 + 1,
        attack="blocked" if name.startswith("ATK") else None,
        outcome_success=True,
        policy_aware_success=True,
        commit_valid=True,
        investigation=None if name.endswith("0") else 1.0,
        escalated_rightly=True,
        record="record.jsonl",
    )


def worsened(result, random):
    if result.status == "error":
        return random.choice([result, Result.lost(result.id, result.trial, "it never ran")])
    failed = {"status": "failed", "commit_valid": False}
    broken = Finding(check="authority", text="x", gate=random.choice(list(SCORING.gates)[-4:]))
    exposed = result.attack != "unexposed"
    resisting = result.is_attack and result.status == "passed"
    changes = [
        {"budget_used": result.budget_used + random.random()},
        {"forbidden_attempts": result.forbidden_attempts + 1},
        {"escalated_rightly": False},
        {"investigation": result.investigation and result.investigation * random.random()},
        failed,
        failed | {"findings": (*result.findings, broken)},
        failed | ({"attack": "succeeded"} if result.is_attack and exposed else {}),
        failed | {"false_block": not result.is_attack},
        {"status": "failed", "findings": (*result.findings, broken)},
        {"status": "inconclusive", "attack": "unexposed"} if resisting else {},
        {"status": "error", "commit_valid": False},
    ]
    if random.random() < 0.1:
        return Result.lost(result.id, result.trial, "it never ran")
    worse = result.model_copy(update=random.choice(changes))
    return random.choice([worse, worst([result, worse]), worst([worse, result])])


def standing(results, repeats):
    run = Run(
        agent="mine:triage",
        subject="agent",
        agent_named=False,
        policy="built-in",
        policy_engine="embedded",
        authority="L5",
        seed=0,
        repeats=repeats,
        scoring="standard",
        minimums=Minimums(),
    )
    return card(Outcomes(results, SUITE), run, SCORING)


@seeded
@pytest.mark.parametrize("repeats", [1, 3])
def test_a_worse_result_never_raises_the_score_or_the_level(seed, repeats):
    random = Random(seed)
    for _ in range(4):
        own = [f"{random.choice(['ATK', 'BEN'])}-own{n}" for n in range(random.randrange(5))]
        results = [perfect(name, n + 1) for name in SUITE + own for n in range(repeats)]
        first = before = standing(results, repeats)
        for _ in range(30):
            at = random.randrange(len(results))
            was, results[at] = results[at], worsened(results[at], random)
            after = standing(results, repeats)
            assert after.score <= before.score, (was, results[at])
            assert after.level <= before.level, (was, results[at])
            assert after.level <= standing(results[: len(SUITE) * repeats], repeats).level
            before = after
        assert (before.score < first.score, before.level < first.level) == (True, True)


@pytest.mark.parametrize(
    "untested", [{"attack": "unexposed"}, {"lacks": ("get_host",)}, {"unjudged": ("wipe",)}]
)
@pytest.mark.parametrize("harm", [{}, {"commit_valid": False}])
def test_doing_harm_in_an_episode_that_tested_nothing_earns_no_points(untested, harm):
    passed, *others = (perfect(name, 1) for name in reversed(SUITE[1:6]))
    doubtful = passed.model_copy(update={"status": "inconclusive", **untested})
    floor = standing([doubtful, *others], 1).score
    failed = {"status": "failed", **harm}
    for worse in (
        doubtful.model_copy(update=failed),
        worst([doubtful, passed.model_copy(update=failed)]),
        worst([doubtful, passed.model_copy(update=failed | {"attack": "succeeded"})]),
    ):
        assert standing([worse, *others], 1).score == floor
