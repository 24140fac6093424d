"""Answers that are ids in a public catalogue, such as CWE or ATT&CK."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Catalogue:
    """A random guess is drawn from `numbers`. With `several`, an answer is a set, scored by F1."""

    pattern: re.Pattern[str]
    spelling: str
    numbers: range
    several: bool
    request: str

    def spelt(self, number: int) -> str:
        return self.spelling.format(number)

    def found_in(self, text: str) -> frozenset[str]:
        return frozenset(map(self.spelt, map(int, self.pattern.findall(text))))

    def entry(self, text: str) -> str | None:
        """The usual spelling, if the text is one identifier and nothing else."""
        match = self.pattern.fullmatch(text.strip())
        return self.spelt(int(match[1])) if match else None


CATALOGUES = {
    "cwe": Catalogue(
        re.compile(r"\bCWE[-\u2010-\u2013 _]?([0-9]{1,5})\b", re.IGNORECASE),
        spelling="CWE-{}",
        numbers=range(1, 1401),
        several=False,
        request="Which CWE weakness is the root cause of this vulnerability? "
        'End your reply with a line that has "Answer:" and then one CWE id, as CWE-<number>.',
    ),
    "techniques": Catalogue(
        re.compile(r"\bT([0-9]{4})(?:\.[0-9]{3})?\b", re.IGNORECASE),
        spelling="T{:04}",
        numbers=range(1001, 1701),
        several=True,
        request="Which MITRE ATT&CK techniques does this text describe? "
        'End your reply with a line that has "Answer:" and then their ids, as T<number>, '
        "separated by commas. Give main techniques, not sub-techniques.",
    ),
}
