"""Lines a redacted text up with its source, by words. Spacing and punctuation play no part.

Invariants:
- The work is one pass of big-integer arithmetic and one walk back, whatever the texts hold.
- A word that could be read as kept text or as part of a gold span is read as kept text.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from pytest_soclab.tracks.privacy.text import TAG, Span, Text

WORD = re.compile(r"[^\W_]+")

_TOKEN = re.compile(f"{TAG.pattern}|{WORD.pattern}")
_MOST_PIECES = 8
_ANY_TAG = ""


@dataclass(frozen=True)
class Token:
    """A word, or a tag of the type `tag`. A gold span is its words, and then a tag of its own."""

    text: str
    start: int
    end: int
    tag: str | None = None
    span: Span | None = None

    @property
    def key(self) -> str:
        return _ANY_TAG if self.tag else self.text


@dataclass(frozen=True)
class Gap:
    """Where the texts differ. `first` and `last` say that it is at their start or their end."""

    source: Sequence[Token]
    answer: Sequence[Token]
    first: bool
    last: bool


def longest_answer(source: str) -> int:
    """The most characters, not counting spaces, that an answer may have and still be aligned."""
    return 4 * len(source) + 4000


def same_words(one: str, other: str) -> bool:
    """Whether two texts have the same words and tags in the same order, and have some."""
    ours, theirs = ([found[0] for found in _TOKEN.finditer(text)] for text in (one, other))
    return bool(ours) and ours == theirs


def gaps(text: Text, answer: str, types: Collection[str]) -> list[Gap]:
    # Such as [INFO]: it has the shape of a tag, and is an ordinary word of this source.
    plain = set(TAG.findall(text.source)) - set(types)
    ours = list(_source_tokens(text, plain))
    given = list(_parted(_tokens(answer, 0, plain), ours, text.source))
    theirs = list(_mended(given, answer, {token.text for token in ours}))
    shared = _verbatim(ours, theirs) or _slid(_common(ours, theirs), ours, theirs)
    words = [(i, j) for i, j in shared if not ours[i].tag]
    return [
        Gap(ours[i + 1 : k], theirs[j + 1 : m], first=i < 0, last=k == len(ours))
        for (i, j), (k, m) in pairwise([(-1, -1), *words, (len(ours), len(theirs))])
        if k > i + 1 or m > j + 1
    ]


def _tokens(text: str, offset: int, plain: Collection[str]) -> Iterator[Token]:
    for found in _TOKEN.finditer(text):
        tag = None if found[1] in plain else found[1]
        yield Token(found[0], offset + found.start(), offset + found.end(), tag)


def _source_tokens(text: Text, plain: Collection[str]) -> Iterator[Token]:
    at = 0
    for span in text.spans:
        yield from _tokens(text.source[at : span.start], at, plain)
        for word in WORD.finditer(text.source, span.start, span.end):
            yield Token(word[0], word.start(), word.end(), span=span)
        yield Token(f"[{span.type}]", span.start, span.end, span.type, span)
        at = span.end
    yield from _tokens(text.source[at:], at, plain)


def _parted(tokens: Iterator[Token], ours: list[Token], source: str) -> Iterator[Token]:
    """Cuts a word where a gold span cuts it in the source, as in "-pHunter2"."""
    pieces = {token.start: token.text for token in ours if not token.tag}
    cuts: dict[str, list[str]] = {}
    for word in WORD.finditer(source):
        at, parts = word.start(), []
        while at < word.end() and at in pieces:
            parts.append(pieces[at])
            at += len(pieces[at])
        if len(parts) > 1:
            cuts[word[0]] = parts
    for token in tokens:
        at = token.start
        for part in cuts.get(token.text, [token.text]):
            yield Token(part, at, at + len(part), token.tag)
            at += len(part)


def _mended(tokens: list[Token], answer: str, known: set[str]) -> Iterator[Token]:
    """Joins the pieces of a source word that a line break or a space has cut."""
    at = 0
    while at < len(tokens):
        token, taken = tokens[at], 1
        joined, strange = token.text, token.text not in known
        for n, (before, piece) in enumerate(pairwise(tokens[at : at + _MOST_PIECES]), 2):
            if not answer[before.end : piece.start].isspace():
                break
            joined, strange = joined + piece.text, strange or piece.text not in known
            if strange and joined in known:
                token, taken = replace(token, text=joined, end=piece.end), n
        yield token
        at += taken


def _verbatim(ours: list[Token], theirs: list[Token]) -> list[tuple[int, int]]:
    """Pairs the tokens directly if the answer contains the perfect answer, unbroken."""
    wanted = [i for i, token in enumerate(ours) if token.tag or not token.span]
    given = " ".join(["", *(token.text for token in theirs), ""])
    at = given.find(" ".join(["", *(ours[i].text for i in wanted), ""]))
    return [] if at < 0 else [(i, j) for j, i in enumerate(wanted, given.count(" ", 0, at))]


def _common(ours: list[Token], theirs: list[Token]) -> list[tuple[int, int]]:
    """A longest common subsequence, by the bit-vector method. difflib can take cubic time."""
    places: dict[str, int] = defaultdict(int)
    for i, token in enumerate(ours):
        places[token.key] |= 1 << i
    # Bit i of rows[j] is set when ours[i] adds nothing to what is shared with theirs[:j].
    full = (1 << len(ours)) - 1
    rows = [full]
    for token in theirs:
        row = rows[-1]
        hit = row & places[token.key]
        rows.append(((row + hit) | (row - hit)) & full)
    best = rows[-1].bit_count()
    i, j = len(ours), next(j for j, row in enumerate(rows) if row.bit_count() == best)
    pairs = []
    while i and j:
        token, spare = ours[i - 1], rows[j] >> (i - 1) & 1
        if token.key == theirs[j - 1].key and not (spare and token.span and not token.tag):
            i, j = i - 1, j - 1
            pairs.append((i, j))
        elif spare:
            i -= 1
        else:
            j -= 1
    return pairs[::-1]


def _slid(
    pairs: list[tuple[int, int]], ours: list[Token], theirs: list[Token]
) -> list[tuple[int, int]]:
    """A word that occurs twice is paired so that it continues the run before it."""
    slid, i, j = [], -1, -1
    for k, m in pairs:
        continues = ours[i + 1].key == theirs[j + 1].key == ours[k].key and not ours[i + 1].span
        i, j = (i + 1, j + 1) if continues and (k == i + 1 or m == j + 1) else (k, m)
        slid.append((i, j))
    return slid
