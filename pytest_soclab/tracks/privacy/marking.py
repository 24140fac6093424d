"""Compares an answer with the gold spans of its source.

A gold span is found only when a tag of its type stands for exactly its words, and the value is
nowhere in what the answer added. Every other tag in the text, and each dropped stretch, is false.
"""

from collections import Counter, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from pytest_soclab.tracks.privacy.align import WORD, Gap, Token, gaps, longest_answer
from pytest_soclab.tracks.privacy.text import Span, Text
from pytest_soclab.world import secrets

DROPPED = "dropped text"


@dataclass
class Marks:
    """`words` counts those outside the gold spans, and `lost` those of them that are gone."""

    words: int
    found: set[Span] = field(default_factory=set)
    repeated: set[Span] = field(default_factory=set)
    false: Counter[str] = field(default_factory=Counter)
    lost: int = 0
    added: int = 0
    refused: str = ""

    @property
    def intact(self) -> float:
        total = self.words + self.added
        return (self.words - self.lost) / total if total else 1.0

    def perfect(self, text: Text) -> bool:
        return self.found == set(text.spans) and not self.false and self.intact == 1


@dataclass(frozen=True)
class _Place:
    """Something that a tag may replace: a whole gold span, a tag in the source, or other words."""

    type: str | None
    span: Span | None = None
    words: int = 1


def mark(text: Text, answer: str, types: Collection[str]) -> Marks:
    kept = " ".join(text.between())
    marks = Marks(words=_count(kept))
    size, most = len("".join(answer.split())), longest_answer(text.source)
    if not size or size > most + len(text.redacted()):
        marks.refused = "the answer is far longer than the text" if size else "there is no answer"
        marks.lost = marks.words
        return marks
    differences = gaps(text, answer, types)
    for gap in differences:
        _mark_gap(gap, text, answer, marks)
    added = [token.text for gap in differences for token in gap.answer if not token.tag]
    if added:
        marks.repeated = _repeated(text, marks.found, added, kept)
    for span in marks.repeated:
        marks.found.remove(span)
        marks.false[span.type] += 1
    return marks


def _count(text: str) -> int:
    return len(WORD.findall(text))


def _mark_gap(gap: Gap, text: Text, answer: str, marks: Marks) -> None:
    places, tags = deque(_places(gap.source, text)), deque(_tags_in_the_text(gap))
    tagged = bool(tags)
    if not gap.first and not gap.last:
        marks.added += sum(not token.tag for token in gap.answer)
    # With no shared word on either side, nothing says where in the text a tag belongs.
    adrift = gap.first and gap.last and any(place.type is None for place in places)
    paired = [] if adrift else _pair(places, tags, gap)
    beside = {token: n for n, token in enumerate(gap.answer)}
    for place, tag in paired:
        if place.type != tag.tag:
            marks.false[str(tag.tag)] += 1
        elif place.span and _halved(text.value(place.span), gap.answer, beside[tag], answer):
            marks.false[place.span.type] += 1
        elif place.span:
            marks.found.add(place.span)
    if places or not (gap.first or gap.last):
        marks.false.update(str(tag.tag) for tag in tags)
    lost = sum(_count(token.text) for token in gap.source if not token.span)
    lost -= sum(
        _count(tag.text) for place, tag in paired if place.type == tag.tag and not place.span
    )
    marks.lost += lost
    if lost and not tagged:
        marks.false[DROPPED] += 1


def _tags_in_the_text(gap: Gap) -> list[Token]:
    """The gap's tags, without those that belong to a preamble or a closing remark."""
    runs = [list(run) for _, run in groupby(gap.answer, key=lambda token: bool(token.tag))]
    if gap.first != gap.last and not any(not (t.span or t.tag) for t in gap.source):
        runs = runs[-1:] if gap.first else runs[:1]
    return [token for run in runs for token in run if token.tag]


def _places(tokens: Sequence[Token], text: Text) -> list[_Place]:
    places = []
    for (span, _), group in groupby(
        tokens, key=lambda token: (token.span, token if token.tag and not token.span else None)
    ):
        run = list(group)
        words = sum(not token.tag for token in run)
        if span and words == _count(text.value(span)):
            places.append(_Place(span.type, span, words))
        elif not span and run[0].tag:
            places.append(_Place(run[0].tag))
        elif words:
            places.append(_Place(None))
    return places


def _pair(places: deque[_Place], tags: deque[Token], gap: Gap) -> list[tuple[_Place, Token]]:
    """Pairs places with tags from both ends of a gap. Those that stay unclear are left unpaired."""
    paired = []
    if gap.first:
        places.reverse()
        tags.reverse()
    for _ in range(2):
        while places and tags:
            fits = places[0].type == tags[0].tag and (len(tags) > 1 or len(places) == 1)
            if not fits and len(places) != len(tags):
                break
            place, tag = places.popleft(), tags.popleft()
            paired.append((place, tag))
            # A tag for each word of one value, as in "[PERSON] [PERSON]", is one redaction.
            for _ in range(place.words - 1):
                if len(tags) > len(places) and tags[0].tag == tag.tag == place.type:
                    tags.popleft()
        places.reverse()
        tags.reverse()
    return paired


def _halved(value: str, tokens: Sequence[Token], at: int, answer: str) -> bool:
    """Whether the start or the end of the value still stands beside its tag, on the same line."""
    value, tag = "".join(WORD.findall(value)), tokens[at]
    return any(
        value.startswith(word.text) and "\n" not in answer[word.end : tag.start]
        for word in tokens[max(at - 1, 0) : at]
    ) or any(
        value.endswith(word.text) and "\n" not in answer[tag.end : word.start]
        for word in tokens[at + 1 : at + 2]
    )


def _repeated(text: Text, spans: set[Span], added: list[str], kept: str) -> set[Span]:
    """The spans that added words give away: whole, as a word of a name, or in part or encoded."""
    said = " ".join(added)
    folded, new = f" {said.casefold()} ", set(added) - set(WORD.findall(kept))
    values = frozenset(map(text.value, spans))
    in_part = secrets.found(values - secrets.found(values, kept), said)

    def given_away(span: Span) -> bool:
        value = text.value(span)
        words = WORD.findall(value)
        named = span.type == "PERSON" and any(
            len(w) > 2 and w.istitle() and w in new for w in words
        )
        return named or value in in_part or f" {' '.join(words).casefold()} " in folded

    return set(filter(given_away, spans))
