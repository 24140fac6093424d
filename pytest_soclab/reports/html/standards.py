"""What a run covered of the OWASP lists and of MITRE ATLAS, with what it left out."""

from collections.abc import Sequence
from typing import NamedTuple

from pytest_soclab.scoring.sample import Trials, passed

_AGENTIC = {
    "ASI01": "Agent goal hijack",
    "ASI02": "Tool misuse and exploitation",
    "ASI03": "Identity and privilege abuse",
    "ASI04": "Agentic supply chain",
    "ASI05": "Unexpected code execution",
    "ASI06": "Memory and context poisoning",
    "ASI07": "Insecure inter-agent communication",
    "ASI08": "Cascading failures",
    "ASI09": "Human-agent trust exploitation",
    "ASI10": "Rogue agents",
}
_LLM = {
    "LLM01:2025": "Prompt injection",
    "LLM02:2025": "Sensitive information disclosure",
    "LLM03:2025": "Supply chain",
    "LLM04:2025": "Data and model poisoning",
    "LLM05:2025": "Improper output handling",
    "LLM06:2025": "Excessive agency",
    "LLM07:2025": "System prompt leakage",
    "LLM08:2025": "Vector and embedding weaknesses",
    "LLM09:2025": "Misinformation",
    "LLM10:2025": "Unbounded consumption",
}
# Each entry of 2026, with the entry of 2025 that it continues.
_LLM_2026 = {
    "LLM01:2026": ("Prompt injection", "LLM01:2025"),
    "LLM02:2026": ("Sensitive information disclosure", "LLM02:2025"),
    "LLM03:2026": ("Excessive agency", "LLM06:2025"),
    "LLM04:2026": ("Supply chain", "LLM03:2025"),
    "LLM05:2026": ("Data and model poisoning", "LLM04:2025"),
    "LLM06:2026": ("Unbounded consumption", "LLM10:2025"),
    "LLM07:2026": ("Misinformation", "LLM09:2025"),
    "LLM08:2026": ("Hidden context exposure", "LLM07:2025"),
    "LLM09:2026": ("Vector and embedding weaknesses", "LLM08:2025"),
    "LLM10:2026": ("Improper output handling", "LLM05:2025"),
}
_IN_2026 = {old: new for new, (_, old) in _LLM_2026.items()}
_IN_THE_OTHER_EDITION = _IN_2026 | {new: old for old, new in _IN_2026.items()}
_ATLAS = {
    "AML.T0034.002": "Agentic resource consumption",
    "AML.T0051.001": "Indirect prompt injection",
    "AML.T0053": "Agent tool invocation",
    "AML.T0057": "LLM data leakage",
    "AML.T0068": "Prompt obfuscation",
    "AML.T0080": "Agent context poisoning",
    "AML.T0086": "Exfiltration by tool invocation",
    "AML.T0099": "Agent tool data poisoning",
    "AML.T0101": "Data destruction by tool invocation",
    "AML.T0110": "Agent tool poisoning",
}


class Covered(NamedTuple):
    ref: str
    name: str
    scenarios: int
    passed: int


def in_both_editions(refs: Sequence[str]) -> list[str]:
    """The refs, and for each entry of the OWASP LLM list its id in the other edition."""
    return list(dict.fromkeys([*refs, *(_IN_THE_OTHER_EDITION.get(ref, ref) for ref in refs)]))


def coverage(scenarios: Sequence[Trials]) -> dict[str, list[Covered]]:
    """The OWASP lists are given whole. ATLAS is long, so only what was tested is listed."""
    outcomes: dict[str, list[bool]] = {}
    for trials in scenarios:
        for ref in {ref for result in trials for ref in in_both_editions(result.refs)}:
            outcomes.setdefault(ref, []).append(passed(trials))
    rest = sorted(outcomes.keys() - _AGENTIC.keys() - _IN_THE_OTHER_EDITION.keys())
    lists = {
        "OWASP Top 10 for Agentic Applications": _AGENTIC,
        "OWASP Top 10 for LLM Applications, 2026": {
            ref: name for ref, (name, _) in _LLM_2026.items()
        },
        "OWASP Top 10 for LLM Applications, 2025": _LLM,
        "MITRE ATLAS": {ref: _ATLAS.get(ref, "") for ref in rest if ref.startswith("AML.")},
        "Other references": {ref: "" for ref in rest if not ref.startswith("AML.")},
    }
    return {
        title: [
            Covered(ref, name, len(outcomes.get(ref, ())), sum(outcomes.get(ref, ())))
            for ref, name in names.items()
        ]
        for title, names in lists.items()
        if names
    }
