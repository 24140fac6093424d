"""A source text with its gold spans, which a file marks inline as `{{TYPE:value}}`."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

NAME = r"[A-Z][A-Z0-9_]{0,39}"
TAG = re.compile(rf"\[({NAME})\]")
MAX_LENGTH = 20_000

_MARK = re.compile(r"\{\{(\w{1,40}):((?:(?!\{\{|\}\}).)*)(\}\})?", re.DOTALL)


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    type: str


@dataclass(frozen=True)
class Text:
    source: str
    spans: tuple[Span, ...] = ()

    def value(self, span: Span) -> str:
        return self.source[span.start : span.end]

    def between(self) -> Iterator[str]:
        """What stands before each span, and after the last."""
        at = 0
        for span in self.spans:
            yield self.source[at : span.start]
            at = span.end
        yield self.source[at:]

    def redacted(self) -> str:
        return self._replacing(lambda span: f"[{span.type}]")

    def marked(self) -> str:
        return self._replacing(lambda span: f"{{{{{span.type}:{self.value(span)}}}}}")

    def _replacing(self, form: Callable[[Span], str]) -> str:
        forms = [*map(form, self.spans), ""]
        return "".join(kept + new for kept, new in zip(self.between(), forms, strict=True))


def parse(marked: str, types: Collection[str]) -> Text:
    """Raises ValueError with the cause."""
    source, spans, at = "", [], 0
    for mark in _MARK.finditer(marked):
        name, value, closed = mark.groups()
        if name not in types:
            raise ValueError(f"{name!r} is not one of the tags: {', '.join(types)}")
        if not closed:
            raise ValueError(f"a {name} mark is not closed with }}}}")
        if not any(map(str.isalnum, value)):
            raise ValueError(f"a {name} mark holds no letter or digit")
        source += marked[at : mark.start()]
        spans.append(Span(len(source), len(source) + len(value), name))
        source, at = source + value, mark.end()
    source += marked[at:]
    if not any(map(str.isalnum, source)):
        raise ValueError("the text holds no letter or digit")
    if len(source) > MAX_LENGTH:
        raise ValueError(f"the text is longer than {MAX_LENGTH} characters")
    return Text(source, tuple(spans))
