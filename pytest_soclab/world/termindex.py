"""The records of one kind by their terms, so that a search costs about what its page costs.

A set of records is an integer with one bit for each. The oldest record has the highest bit.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from pytest_soclab.formats.world import Fields, Kind
from pytest_soclab.world.fields import texts, texts_at
from pytest_soclab.world.names import canonical

_TERM = re.compile(r"\w[\w.@-]*\w|\w")
_WORD = re.compile(r"[^\W_]+")
_BITS_AT_A_TIME = 256


def terms(text: str) -> list[str]:
    """The names and words in a text, with addresses and host names kept whole."""
    return _TERM.findall(text.casefold().replace("[.]", "."))


def terms_of(name: str, fields: Fields) -> set[str]:
    values = [name, *texts(fields)]
    text = " ".join(values)
    whole = [canonical(value) for value in values if ":" in value and len(value) < 46]
    return {*terms(text), *_WORD.findall(text.casefold()), *whole}


class TermIndex:
    def __init__(self, kind: Kind, records: Mapping[str, Fields]) -> None:
        dated = ((str(fields.get("time", "")), name) for name, fields in records.items())
        self._dated = sorted(dated, reverse=True)
        self._records = records
        self._bit = {name: bit for bit, (_, name) in enumerate(self._dated)}
        by_term, by_owner = defaultdict(list), defaultdict(list)
        for name, bit in self._bit.items():
            fields = records[name]
            for term in terms_of(name, fields):
                by_term[term].append(bit)
            parents = [texts_at(fields, path) for path in kind.belongs_to]
            by_owner[repr((fields.get("tenant"), parents))].append(bit)
        self._by_term = self._packed(by_term)
        self._by_owner = self._packed(by_owner)

    def _packed(self, filed: dict[str, list[int]]) -> dict[str, int | Sequence[int]]:
        """Only a long list becomes a set ahead of time: a short one takes less room as it is."""
        longest = max(len(self._dated) // 256, 4)
        emptied = (filed.popitem() for _ in range(len(filed)))
        return {k: self._set(bits) if len(bits) > longest else tuple(bits) for k, bits in emptied}

    def _set(self, bits: int | Sequence[int]) -> int:
        if isinstance(bits, int):
            return bits
        if len(bits) <= 4:
            return sum(1 << bit for bit in bits)
        flags = bytearray(len(self._dated) // 8 + 1)
        for bit in bits:
            flags[bit >> 3] |= 1 << (bit & 7)
        return int.from_bytes(flags, "little")

    def having(self, any_of: Iterable[str]) -> int:
        found = 0
        for term in any_of:
            if term in self._by_term:
                found |= self._set(self._by_term[term])
        return found

    def having_words_of(self, text: str) -> int:
        """The records that have each word of a text somewhere, in any order."""
        found = (1 << len(self._dated)) - 1
        for word in _WORD.findall(text.casefold()):
            found &= self.having([word])
        return found

    def named(self, names: Iterable[str]) -> int:
        return self._set([self._bit[name] for name in names if name in self._bit])

    def owned(self, fits: Callable[[Fields], bool]) -> int:
        """The records that pass a test, which may look only at their tenant and their parents."""
        found = 0
        for alike in map(self._set, self._by_owner.values()):
            if fits(self._records[self._dated[alike.bit_length() - 1][1]]):
                found |= alike
        return found

    def oldest_first(self, records: int) -> Iterator[tuple[str, str]]:
        """The time and the id of each."""
        while records:
            below = max(records.bit_length() - _BITS_AT_A_TIME, 0)
            some = records >> below
            records ^= some << below
            while some:
                bit = some.bit_length() - 1
                some ^= 1 << bit
                yield self._dated[below + bit]
