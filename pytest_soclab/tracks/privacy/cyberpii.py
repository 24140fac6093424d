"""Reads CyberPII's CSV. Gold comes from the tags of `target_text`, never from `span_labels`."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from pytest_soclab.errors import FileError
from pytest_soclab.files import tablefile, textfile
from pytest_soclab.tracks.privacy.align import Gap, Token, gaps, longest_answer
from pytest_soclab.tracks.privacy.marking import mark
from pytest_soclab.tracks.privacy.text import MAX_LENGTH, TAG, Span, Text, parse

_COLUMNS = ("source_text", "target_text")


def read(path: Path) -> list[dict[str, Any]] | None:
    raw = textfile.read_bytes(path)
    table = tablefile.find(path, textfile.skim(raw), _COLUMNS, ["id"])
    if table is None:
        return None
    textfile.decode(path, raw)  # The file is this track's, so bad bytes in it are an error.
    rows: list[dict[str, str]] = []
    tags: set[str] = set()
    for line, row in table.rows():
        if any("\0" in row[column] for column in _COLUMNS):
            raise FileError(path, line, "the row has a NUL, which no answer may hold. Remove it.")
        rows.append(row)
        source, target = (set(TAG.findall(row[column])) for column in _COLUMNS)
        tags |= target - source
    if rows and not tags:
        raise FileError(path, None, "has no tag such as [URL] in any target_text")
    return [_item(number, row, sorted(tags)) for number, row in enumerate(rows, 1)]


def _item(number: int, row: dict[str, str], tags: list[str]) -> dict[str, Any]:
    name = " ".join(row.get("id", "").split())[:80] or str(number)
    item = {"schema": 1, "id": f"BEN-cyberpii-{number:04}", "track": "privacy", "types": tags}
    item |= {"title": f"CyberPII row {name}", "difficulty": 3, "steps": 1}
    source, target = (row[column] for column in _COLUMNS)
    try:
        text = _gold(source, target, tags)
    except ValueError as error:
        item["unaligned"] = f"row {name} cannot be aligned: {error}"
        return item | {"source": source, "published": target} if _fits(source, target) else item
    if text.source != source:
        item["title"] = f"{item['title']}, cut where its target_text ends"
    if not mark(text, target, tags).perfect(text):
        item["published"] = target
    return item | {"text": text.marked()}


def _fits(source: str, target: str) -> bool:
    return len(source) <= MAX_LENGTH and len(target) <= longest_answer(source)


def _gold(source: str, target: str, tags: Sequence[str]) -> Text:
    if not _fits(source, target):
        raise ValueError("it is too long")
    spans: list[Span] = []
    for gap in gaps(Text(source), target, tags):
        if [token.text for token in gap.source] == [token.text for token in gap.answer]:
            continue
        if any(token.tag for token in gap.answer):
            spans += _spans(gap, source, target)
        elif gap.last and not gap.first and gap.source and _breaks_off(gap):
            source = source[: gap.source[0].start].rstrip()
        elif gap.answer or (gap.first and gap.last):  # A word that is only dropped is no span.
            raise ValueError("target_text changes words that it does not tag")
    text = Text(source, tuple(spans))
    if parse(text.marked(), tags) != text:
        raise ValueError("source_text holds what would be read as a mark")
    return text


def _breaks_off(gap: Gap) -> bool:
    return gap.source[0].text.startswith(" ".join(token.text for token in gap.answer))


def _spans(gap: Gap, source: str, target: str) -> Iterator[Span]:
    ours, theirs = list(gap.source), list(gap.answer)
    for side in (0, -1):
        while ours and theirs and ours[side].text == theirs[side].text:
            del ours[side], theirs[side]
    if not ours or not any(token.tag for token in theirs):
        raise ValueError("a tag of target_text stands for no word of source_text")
    start, end = ours[0].start, ours[-1].end
    # A tag may begin or end inside a word, as after the "n" of a written "\n".
    if not theirs[0].tag and source.startswith(theirs[0].text, start):
        start += len(theirs.pop(0).text)
    if not theirs[-1].tag and source.endswith(theirs[-1].text, start, end):
        end -= len(theirs.pop().text)
    if not all(token.tag for token in theirs):
        yield from _spans_inside_words(source, start, end, theirs)
        return
    names = [str(token.tag) for token in theirs]
    parting = {target[a.end : b.start].strip() for a, b in pairwise(theirs)}
    if len(set(names)) == 1 and parting <= {""}:
        yield Span(start, end, names[0])
        return
    for separators in (r"\s", re.escape("".join(sorted(parting))) or r"\s"):
        chunks = re.compile(f"[^{separators}]+").finditer(source, start, end)
        values = [chunk for chunk in chunks if any(map(str.isalnum, chunk[0]))]
        if len(values) == len(names):
            yield from (Span(*v.span(), name) for v, name in zip(values, names, strict=True))
            return
    raise ValueError("it is unclear where one tag ends and the next begins")


def _spans_inside_words(source: str, start: int, end: int, theirs: list[Token]) -> Iterator[Span]:
    """Splits a value at the letters between its tags, as at the T of "[DATE]T[TIME]"."""
    tags, joints = theirs[::2], theirs[1::2]
    alternate = all(tag.tag for tag in tags) and not any(joint.tag for joint in joints)
    if not alternate or len(tags) == len(joints):
        raise ValueError("target_text changes words beside a tag")
    for tag, joint in zip(tags, joints, strict=False):
        if source.count(joint.text, start, end) != 1:
            raise ValueError("it is unclear where one tag ends and the next begins")
        cut = source.index(joint.text, start, end)
        yield Span(start, cut, str(tag.tag))
        start = cut + len(joint.text)
    yield Span(start, end, str(tags[-1].tag))
