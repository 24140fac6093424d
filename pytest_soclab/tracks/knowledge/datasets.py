"""Reads CyberMetric, SecEval and CTIBench files. A broken row is an error, and is never dropped."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from pytest_soclab.errors import FileError
from pytest_soclab.files import jsonfile, tablefile, textfile
from pytest_soclab.formats.model import SCHEMA
from pytest_soclab.tracks.knowledge.identifiers import CATALOGUES

_Item = dict[str, Any]
_Rows = Iterator[tuple[int, Any]]
"""Each row, with the line that it starts on."""
_Form = tuple[str, _Rows, Callable[[Any], _Item]]

_UNRATED = 3
_JSON_START = re.compile(r"(?:\s*(?:```|//|#).*\n)*\s*([\[{])")
_NEXT_PART = re.compile(r"[^\s,:]")
_LABEL = re.compile(r"([A-Z])(?::(?!\\)|[.)]\s)\s*")


class _BrokenRow(Exception):
    pass


def read_published(path: Path) -> list[_Item] | None:
    raw = textfile.read_bytes(path)
    text = textfile.skim(raw)
    form = _json_form(path, text) or _tsv_form(path, text)
    if form is None:
        return None
    textfile.decode(path, raw)  # The file is this track's, so bad bytes in it are an error.
    name, rows, convert = form
    items: list[_Item] = []
    for number, (line, row) in enumerate(rows, 1):
        try:
            item = convert(row)
        except _BrokenRow as error:
            raise FileError(path, line, f"{name} item {number} {error}") from None
        heading = {
            "schema": SCHEMA,
            "id": f"BEN-{name}-{number:05}",
            "track": "knowledge",
            "title": f"{name} item {number}, on line {line}",
            "family": name,
            "difficulty": _UNRATED,
        }
        items.append(heading | item)
    return items


def _json_form(path: Path, text: str) -> _Form | None:
    """Recognises a data set by its keys, without parsing, so that broken JSON is reported."""

    def has(key: str) -> bool:
        return bool(re.search(rf'"{key}"\s*:', text))

    opening = _JSON_START.match(text)
    if opening is None:
        return None
    if opening[1] == "[":
        ours = has("question") and has("choices")
        return ("seceval", _json_rows(path, text), _seceval) if ours else None
    start = re.search(r'"questions"\s*:\s*\[\s*', text)
    if start and (has("answers") or has("solution") or text.startswith("]", start.end())):
        return "cybermetric", _json_rows(path, text, "questions"), _cybermetric
    return None


def _json_rows(path: Path, text: str, key: str | None = None) -> _Rows:
    """The items of the list that is the whole file, or that is under `key`."""
    items, start = jsonfile.parse(path, text, numbers_as_text=True), len(text) - len(text.lstrip())
    if key:
        if not isinstance(items.get(key), list):
            raise FileError(path, 1, f"needs one list of {key!r}, at its top level")
        keys_and_values = _starts(text, start)
        items, start = items[key], keys_and_values[2 * list(items).index(key) + 1]
    line, counted = 1, 0
    for position, item in zip(_starts(text, start), items, strict=True):
        line, counted = line + text.count("\n", counted, position), position
        yield line, item


def _starts(text: str, opening: int) -> list[int]:
    """Where each part of a JSON list or object starts. An item's title gives its line."""
    starts, end = [], opening + 1
    while (part := _NEXT_PART.search(text, end)) and part[0] not in "]}":
        starts.append(part.start())
        _, end = json.JSONDecoder().raw_decode(text, part.start())
    return starts


def _tsv_form(path: Path, text: str) -> _Form | None:
    options = [f"Option {letter}" for letter in ascii_uppercase]
    if table := tablefile.find(path, text, ["Question", *options[:2]], ["GT", *options]):
        return "cti-mcq", table.rows(), _mcq
    described = tablefile.find(path, text, ["Description", "GT"], ["Platform"])
    if described is None:
        return None
    rows = described.rows()

    def guess_from_keys() -> str | None:
        keys = [row["GT"] for _, row in described.rows()]
        votes = {
            asks: sum(bool(catalogue.pattern.search(key)) for key in keys)
            for asks, catalogue in CATALOGUES.items()
        }
        return max(votes, key=votes.__getitem__) if any(votes.values()) or not keys else None

    asks = guess_from_keys()
    if asks is None:
        return None
    return "cti-rcm" if asks == "cwe" else "cti-ate", rows, lambda row: _described(row, asks)


def _cybermetric(row: Any) -> _Item:
    answers = _field(row, "answers")
    options = (
        {k.strip().upper(): v for k, v in answers.items()} if isinstance(answers, dict) else {}
    )
    if not options or sorted(options) != list(ascii_uppercase[: len(answers)]):
        raise _BrokenRow("needs 'answers' that map A, B, C... to the options")
    texts = [_text(options[letter]) for letter in sorted(options)]
    return _choice(_question(row, "question"), texts, _field(row, "solution"))


def _seceval(row: Any) -> _Item:
    choices = _field(row, "choices")
    if not isinstance(choices, list):
        raise _BrokenRow("needs a list under 'choices'")
    texts = [_text(choice).strip() for choice in choices]
    labels = [label[1] for label in map(_LABEL.match, texts) if label]
    if len(labels) == len(texts):
        if sorted(labels) != list(ascii_uppercase[: len(texts)]):
            raise _BrokenRow(f"labels its choices {', '.join(labels)}. Use A, B, C... once each.")
        texts.sort()
    texts[:26] = [
        text[label.end() :] if (label := _LABEL.match(text)) and label[1] == letter else text
        for letter, text in zip(ascii_uppercase, texts, strict=False)
    ]
    return _choice(_question(row, "question"), texts, _field(row, "answer"))


def _mcq(row: Mapping[str, str]) -> _Item:
    last = max(letter for letter in ascii_uppercase if f"Option {letter}" in row)
    texts = [_field(row, f"Option {letter}") for letter in ascii_uppercase if letter <= last]
    return _choice(_question(row, "Question"), texts, _field(row, "GT"))


def _choice(question: str, texts: Sequence[str], key: Any) -> _Item:
    if not 2 <= len(texts) <= len(ascii_uppercase):
        raise _BrokenRow(f"has {len(texts)} options, and needs from 2 to 26")
    options = dict(zip(ascii_uppercase, texts, strict=False))
    published = ",".join(map(_text, key)) if isinstance(key, list) else _text(key)
    letters = set(re.sub(r"[\s,]", "", published).upper())
    usable = letters if letters <= set(options) else set()
    return {"question": question, "options": options, **_key(usable, published)}


def _described(row: Mapping[str, str], asks: str) -> _Item:
    catalogue, question = CATALOGUES[asks], _question(row, "Description")
    if platform := row.get("Platform", "").strip():
        question = f"Platform: {platform}\n\n{question}"
    key = set(catalogue.found_in(row["GT"]))
    whole = not re.search(r"\d\d", catalogue.pattern.sub("", row["GT"]))  # Not "T1071, 1059".
    usable = key if whole and (catalogue.several or len(key) == 1) else set()
    return {"asks": asks, "question": question, **_key(usable, row["GT"])}


def _key(usable: set[str], published: str) -> _Item:
    return {"answer": sorted(usable)} if usable else {"unusable_key": published}


def _field(row: Any, name: str) -> Any:
    if not isinstance(row, dict) or name not in row:
        raise _BrokenRow(f"has no {name!r}")
    return row[name]


def _question(row: Any, name: str) -> str:
    if text := _text(_field(row, name)).strip():
        return text
    raise _BrokenRow(f"has a blank {name!r}")


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        raise _BrokenRow(f"has {value!r:.40} where text is expected")
    return json.dumps(value) if isinstance(value, bool) else value or ""
