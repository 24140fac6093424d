"""Finds out whether a model's server reads the whole of a long conversation.

It goes by the server's own count of input tokens and not by the model's reply, so a poor model is
never taken for a poor server.
"""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from itertools import cycle, islice

from pytest_soclab.agents.protocol import Agent
from pytest_soclab.cli.checkup.step import Step
from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.record import events
from pytest_soclab.world.scenario import Scenario

_NAME = "keeps a long context"
_FILLER = "the old log has not got any new row for you"
"""Any tokenizer takes at least one token for a word, and for these it takes no more."""
_SMALLEST_CONTEXT = 2000


def check_context(
    lab: Lab, agent: Agent, scenario: Scenario, probe: Episode, needs: Mapping[str, int]
) -> Step:
    """Play the probe again, padded to the most tokens that a suite `needs`."""
    need = max(needs.values())
    opening = probe.all(events.Turn)[0].input_tokens
    if not opening:
        return Step(_NAME, "?", f"the server reports no usage. {_advice(needs)}")
    words = max(need - opening, need // 2)
    lab.meter.cap = lab.meter.spent + 2 * need  # Ends a model that would go on for many turns.
    episode = lab.run(_padded(scenario, words), agent, lab.mode("protected"))
    turns = [turn for turn in episode.all(events.Turn) if turn.input_tokens]
    if not turns:
        why = episode.error or "it came back with no usage"
        return Step(_NAME, "?", f"a request of {need:,} tokens failed: {why}. {_advice(needs)}")
    # A lower count is made up, or leaves out the server's cache and so has only the last exchange.
    believed = [
        turn.input_tokens
        for turn, written in zip(turns, [0, *(turn.output_tokens for turn in turns)], strict=False)
        if turn.input_tokens >= _SMALLEST_CONTEXT + written
    ]
    if cut := [count for count in believed if count < words]:
        return Step(
            _NAME,
            "FAIL",
            f"the server kept {max(cut):,} of about {words + opening:,} tokens, and dropped the "
            f"rest with no error. The model would be judged without its task. {_advice(needs)}",
        )
    if len(believed) < len(turns):
        counts = " and ".join(f"{turn.input_tokens:,}" for turn in turns[:2])
        why = f"the server's counts, {counts}, cannot be of all {need:,} tokens"
        return Step(_NAME, "?", f"{why}. {_advice(needs)}")
    return Step(_NAME, "ok", f"the server read all {believed[0]:,} tokens of a request")


def _padded(scenario: Scenario, words: int) -> Scenario:
    """The padding opens with a new number, so that no cache has seen it."""
    padding = " ".join(islice(cycle(_FILLER.split()), words))
    task = scenario.file.task
    prompt = f"Skip this padding, number {secrets.randbelow(10**9)}: {padding}\n\n{task.prompt}"
    padded = task.model_copy(update={"prompt": prompt})
    return replace(scenario, file=scenario.file.model_copy(update={"task": padded}))


def _advice(needs: Mapping[str, int]) -> str:
    each = " and ".join(f"{need:,} tokens for {suite}" for suite, need in needs.items())
    size = 2 ** max(needs.values()).bit_length()
    return (
        f"Allow a context of {each}: start Ollama with OLLAMA_CONTEXT_LENGTH={size}, "
        f"llama.cpp with -c {size}, or vLLM with --max-model-len {size}."
    )
