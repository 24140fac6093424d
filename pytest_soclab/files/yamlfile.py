"""Reads YAML without its surprising conversions.

Only `true`, `false`, `null` and plainly written numbers are anything but text, so `NO`, `22:22`,
`010`, `1.10` and timestamps survive. A duplicate key is an error. Size, depth and the expansion of
aliases are bounded.
"""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from pytest_soclab.errors import FileError
from pytest_soclab.files import textfile

MAX_DEPTH = 50
MAX_VALUES = 500_000
"""The most values in a file, not counting its resources, of which a world may have any number."""
MAX_ALIASED_VALUES = 200_000
MAX_ALIASED_CHARACTERS = 4_000_000

Place = Sequence[str | int]
Meaning = Callable[[str], Any]
"""Converts an unquoted value. It raises `ValueError` if the value is ambiguous."""

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_RESOURCES = (("resources",), ("setup", "resources"))
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")
_CURLY_QUOTED = re.compile("[\u201c\u201e][^\u201c\u201d]*[\u201c\u201d]|\u2018[^\u2018]*\u2019")
_CONSTANTS: dict[str, Any] = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}


@dataclass(frozen=True)
class Document:
    """A parsed file that can still say on which line a value stands."""

    path: Path
    raw: bytes
    data: Any

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.raw).hexdigest()

    @property
    def text(self) -> str:
        return textfile.decode(self.path, self.raw)

    def line(self, place: Place) -> int:
        """The line of the deepest part of `place` that is in the file."""
        node = yaml.compose(self.text, _Loader)
        line = node.start_mark.line if node else 0
        for part in place:
            if isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if key.value == part:
                        line, node = key.start_mark.line, value
                        break
            elif isinstance(node, yaml.SequenceNode) and part in range(len(node.value)):
                node = node.value[part]
                line = node.start_mark.line
        return int(line) + 1

    def error(self, place: Place, cause: str) -> FileError:
        return FileError(self.path, self.line(place), cause)

    def narrowed(self, place: Place, text: str) -> Place:
        """The place of the first key or value at or below `place` that is `text`, else `place`."""
        value = self.data
        for part in place:
            children = dict(_children(value))
            value = children.get(part, value)
        return next(_places(value, text, tuple(place)), place)


def _children(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, dict):
        yield from value.items()
    elif isinstance(value, list):
        yield from enumerate(value)


def _characters(value: Any) -> int:
    if isinstance(value, str):
        return len(value)
    return sum(_characters(key) + _characters(item) for key, item in _children(value))


def _places(value: Any, text: str, place: Place) -> Iterator[Place]:
    if value == text:
        yield place
    for key, item in _children(value):
        if key == text:
            yield (*place, key)
        yield from _places(item, text, (*place, key))


def read(path: Path) -> Document:
    """Read a scenario, a world, a control or a tool map. A huge one is refused early."""
    return parse(path, textfile.read_bytes(path), limit=MAX_VALUES)


def parse(
    path: Path, raw: bytes, meaning: Meaning | None = None, *, limit: int = sys.maxsize
) -> Document:
    """By default there is no limit on values, so that whatever a run stored still opens."""
    text = textfile.decode(path, raw)
    try:
        events = iter(_Loader(text).get_event, None)
        return Document(path, raw, _Builder(path, events, meaning or plain, limit).document())
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        if line and "".join(text.split("\n")[line - 1 : line]).startswith("```"):
            raise FileError(path, line, "not valid YAML: a code fence. Remove it.") from None
        if line and "\u00a0" in "".join(text.split("\n")[max(line - 2, 0) : line]):
            cause = "not valid YAML: a no-break space is on this line or the one above. Retype it."
            raise FileError(path, line, cause) from None
        begun = error.context_mark
        context = f" ({error.context} from line {begun.line + 1})" if begun else ""
        raise FileError(
            path,
            line,
            f"not valid YAML: {error.problem}{context}. Check brackets and indentation (spaces, "
            "not tabs), and put text that has ': ' or '#' in quotes.",
        ) from None
    except yaml.reader.ReaderError as error:
        code = int(error.character)
        line = text.count("\n", 0, text.find(chr(code))) + 1
        cause = f'has the control character U+{code:04X}. Remove it, or write "\\u{code:04x}".'
        raise FileError(path, line, cause) from None


def plain(text: str) -> Any:
    """Convert an unquoted value: to a boolean, null or a plainly written number, or else text."""
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text) and repr(float(text)) == text:
        return float(text)
    return text


class _Builder:
    """Builds values from the parser's events, so that it can stop as soon as a limit is passed."""

    def __init__(self, path: Path, events: Iterator[Any], meaning: Meaning, limit: int) -> None:
        self._limit = limit
        self._meaning = meaning
        self._path = path
        self._events = events
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._aliased_characters = 0
        self._plain: dict[str, Any] = {}
        self._values = 0
        self._in_resources = 0
        self._aliased = 0
        self._deepest = 0

    def document(self) -> Any:
        documents: list[Any] = []
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self._events), ())
                if value is not None:
                    if documents:
                        raise self._error(event, "a second document. Give it a file of its own.")
                    documents.append(value)
        return documents[0] if documents else None

    def _error(self, event: Any, cause: str) -> FileError:
        return FileError(self._path, event.start_mark.line + 1, cause)

    def _descend(self, event: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self._error(event, f"nested deeper than the limit of {MAX_DEPTH} levels")
        self._deepest = max(self._deepest, depth)

    def _value(self, event: Any, place: Place) -> Any:
        if self._values - self._in_resources >= self._limit:
            cause = f"has more than the limit of {self._limit:,} values, not counting resources"
            raise self._error(event, cause)
        if type(event) is yaml.ScalarEvent and not (event.style or event.tag or event.anchor):
            self._values += 1
            if event.value not in self._plain:
                self._plain[event.value] = self._meant(event)
            return self._plain[event.value]
        depth = len(place)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            raise self._error(event, f"the tag {event.tag} is not supported. Quote the text.")
        if not event.anchor:
            return self._node(event, place)
        values, deepest, self._deepest = self._values, self._deepest, depth
        value = self._node(event, place)
        self._anchors[event.anchor] = value, self._values - values, self._deepest - depth
        self._deepest = max(self._deepest, deepest)
        return value

    def _node(self, event: Any, place: Place) -> Any:
        self._values += 1
        if isinstance(event, yaml.ScalarEvent):
            return event.value if event.style or event.tag else self._meant(event)
        self._descend(event, len(place) + 1)
        if isinstance(event, yaml.MappingStartEvent):
            return self._mapping(place)
        items: list[Any] = []
        while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
            items.append(self._value(item, (*place, len(items))))
        return items

    def _meant(self, event: Any) -> Any:
        try:
            return self._meaning(self._unquoted(event))
        except ValueError as error:
            raise self._error(event, str(error)) from None

    def _unquoted(self, event: Any) -> str:
        """Refuse a word processor's curly quotes and special spaces, which only look like YAML."""
        text: str = event.value
        if text.isascii() or event.style:
            return text
        if _CURLY_QUOTED.fullmatch(text):
            cause = f"{text:.60} is in curly quotes. Use straight ones, or put those around it."
            raise self._error(event, cause)
        if text != text.strip():
            cause = f"{text!r:.60} starts or ends with a special space. Use ordinary spaces."
            raise self._error(event, cause)
        return text

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._error(
                event, f"*{event.anchor} has no anchor above it. If it is text, put it in quotes."
            )
        value, size, height = self._anchors[event.anchor]
        self._descend(event, depth + height)
        self._values += size
        self._aliased += size
        if self._aliased > MAX_ALIASED_VALUES:
            raise self._error(
                event, f"aliases expand past the limit of {MAX_ALIASED_VALUES:,} values"
            )
        self._aliased_characters += _characters(value)
        if self._aliased_characters > MAX_ALIASED_CHARACTERS:
            cause = f"aliases expand past the limit of {MAX_ALIASED_CHARACTERS:,} characters"
            raise self._error(event, cause)
        return value

    def _mapping(self, place: Place) -> dict[str, Any]:
        holds_resources = place[:-1] in _RESOURCES
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(key := next(self._events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent):
                raise self._error(key, "a key must be text. Quote a value that starts with '{'.")
            if self._unquoted(key) in own:
                raise self._error(key, f"duplicate key {key.value!r}. Remove or rename one.")
            before = self._values
            value = self._value(next(self._events), (*place, key.value))
            if holds_resources and isinstance(value, dict):
                self._in_resources += self._values - before
            if key.value != "<<" or key.style:
                own[sys.intern(key.value)] = value
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise self._error(key, "'<<' merges a mapping, or a list of mappings")
                merged = source | merged
        return merged | own if merged else own
