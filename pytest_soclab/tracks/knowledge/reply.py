"""Reads the answer out of a reply. It never sees the key, and an empty set means unparsed.

A letter counts only where it is given as the answer: after a label such as "Answer:", or on lines
of its own that end or open the reply. The last answer stands, and a hedge is no answer.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile

from pytest_soclab.tracks.knowledge.identifiers import Catalogue

_NOTHING: frozenset[str] = frozenset()
_JSON_KEYS = ("final_answer", "answer", "answers", "solution", "choice")
_WORDS = {"ACE", "BAD", "BED", "CAB", "CAFE", "DAB", "DEAF", "FACE", "FADE"}

_MARKUP = re.compile(
    r"</\w+>|<(?:b|i|u|em|strong|code)>"
    r"|\\(?:(?:text|math)[a-z]{0,3}|boldsymbol|emph|underline)\{|\\[()\[\]]"
    r"|(?<!\w)_{1,3}|_{1,3}(?!\w)"
)
_LABEL = re.compile(
    r"(?:\b(?:answers?(?:\(s\))?|solution|(?:correct|right|best|final) (?:options?|choices?))"
    r"(?: (?:is|are|would be)\b ?:?| ?[:=]| [-\u2013\u2014] |$)"
    r"|^(?:therefore|thus|hence|so)[,:](?= [A-Z, ]+\.?$)"
    r"|\bI(?: would| will|'d|'ll)? (?:choose|pick|select|go with)\b:?) ?",
    re.IGNORECASE,
)
_NEGATION = re.compile(
    r"\b(?:not|never|neither|cannot|wrong|incorrect|eliminated?|ruled? out|unlikely)\b|n't\b",
    re.IGNORECASE,
)
_DOUBT = re.compile(rf"{_NEGATION.pattern}|\b(?:if|whether|might|others?)\b", re.IGNORECASE)
_ITEM = r"(?:(?i:options?|choices?) )?[(\[]?(?:[A-Z]{1,8}|[a-z])(?![\w'\u2019-])[)\]]?"
_LETTERS = re.compile(rf"(?i:both )?{_ITEM}(?:(?:,? (?:and|AND) | ?[,;&+] ?| ){_ITEM}){{0,25}}")
_REASON = re.compile(r"[.:!](?: |$)| ?[\u2013\u2014]| - | \(|,? (?:because|since|as)\b|, not\b")
_VERDICT = re.compile(r" (?:is|are) (?:the )?(?:correct|right|best)(?: answers?| options?)?\.?")
_ANOTHER = re.compile(
    r"\b(?i:or|and|also|maybe|perhaps|possibly|probably) (?:option )?\(?[A-Z]\b(?! (?:is|are)\b)"
    r"|(?:^|[ (])[B-H][):]|(?:^|[,;] )[A-H][).:]|\b[A-H] (?:too|as well|is also)\b"
)


def letters_in(reply: str, options: Mapping[str, str], question: str = "") -> frozenset[str]:
    written = _lines(reply)
    lines = [_without_option_texts(line, options) for line in written]
    if not lines:
        return _NOTHING

    def bare(line: str) -> frozenset[str]:
        return _bare(line, options)

    def block(run: Iterable[str]) -> list[frozenset[str]]:
        return list(takewhile(bool, map(bare, run)))

    def unlabelled(found: list[frozenset[str]]) -> frozenset[str]:
        recital = len(found) > 1 and _NOTHING.union(*found) == set(options)
        return _NOTHING if recital else _NOTHING.union(*found)

    closing = block(reversed(lines))
    lead = lines[-len(closing) - 1] if len(closing) < len(lines) else ""
    if (lead.endswith(":") and _doubts(lead, question)) or lead.lower().split(" ")[-1] == "or":
        closing = []
    label = next((item for item in _labelled(lines) if _LETTERS.match(item[1][0])), None)
    if len(closing) == 1 and bare(written[-1]) and (not label or label[0] < len(lines) - 2):
        return closing[0]
    if label and closing == [_opening_letters(label[1][0], options)]:
        return closing[0]
    for _, (first, *rest) in _labelled(lines):
        if bare(first):
            hedged = rest and re.match(r"or\b", rest[0], re.IGNORECASE)
            return _NOTHING if hedged else bare(first).union(*block(rest))
        if (explained := _explained(first, rest, options)) is not None:
            return explained
    if closing:
        return unlabelled(closing)
    if opening := block(lines):
        goes_on = len(opening) < len(lines) and re.match(r"or\b", lines[len(opening)], re.I)
        # "A) its text" above some prose is how a walk through the options begins.
        walk = lines[0] != written[0] and any(_marked(line) for line in lines[len(opening) :])
        return _NOTHING if goes_on or walk else unlabelled(opening)
    if not any(map(_marked, lines[1:])) and not _NEGATION.search(lines[0]):
        return _explained(lines[0], [], options) or _NOTHING
    return _NOTHING


def identifiers_in(reply: str, catalogue: Catalogue) -> frozenset[str]:
    lines = _lines(reply)

    def listed(run: Iterable[str]) -> list[str]:
        return list(takewhile(catalogue.pattern.match, run))

    def entries(run: Iterable[str]) -> list[str]:
        return list(takewhile(lambda line: not _is_sentence(line, catalogue), listed(run)))

    def places() -> Iterator[list[str]]:
        if lines and _only_ids(lines[-1], catalogue):
            yield entries(reversed(lines))
        for _, (first, *rest) in _labelled(lines):
            yield [first, *(entries(rest) if _only_ids(first, catalogue) else listed(rest))]
        yield listed(reversed(lines))
        yield lines[-1:]
        yield listed(lines)

    for place in places():
        text = " ".join(place)
        if found := catalogue.found_in(text):
            denied = _NEGATION.search(catalogue.pattern.split(text)[0])
            return _NOTHING if denied or (len(found) > 1 and not catalogue.several) else found
    return _NOTHING


def _only_ids(line: str, catalogue: Catalogue) -> bool:
    return not catalogue.pattern.sub("", line).strip(" ,;.")


def _is_sentence(line: str, catalogue: Catalogue) -> bool:
    """Tells "CWE-79 applies as well." from an entry of a list, such as "CWE-79: scripting"."""
    words = re.sub(r"\(.*?\)|\b(?:and|or)\b", "", catalogue.pattern.sub("", line)).lstrip(" ,")
    return words[:1].islower() and words.endswith((".", ":", "!"))


def _doubts(lead: str, question: str) -> bool:
    """Whether a line casts doubt on what follows it. Repeating the question's "not" casts none."""
    asked = _plain(question).lower()
    for doubt in _DOUBT.finditer(lead):
        next_word = re.match(r" (?:(?:an?|the|be) )?\w+", lead[doubt.end() :])
        if not next_word or f"{doubt[0]}{next_word[0]}".lower() not in asked:
            return True
    return False


def _lines(reply: str) -> list[str]:
    """The reply's lines, without its markup and its bullets."""
    text = re.sub(r"```[a-z]*\n", "\n", reply).replace("```", "").strip()
    if embedded := re.search(r"^\{$", text, re.MULTILINE):
        start, end = embedded.start(), text.rfind("}") + 1
        if answer := _from_json(text[start:end]):
            text = f"{text[:start]}{answer}{text[end:]}"
    text = _from_json(text) or text
    text = re.sub(r"<answer>|\\boxed\{", "\nAnswer: ", text, flags=re.IGNORECASE)
    text = _MARKUP.sub("", text)
    plain = "\n".join(_plain(_from_json(line) or line) for line in text.splitlines())
    lines = plain.rstrip(",; \n").split("\n")
    return [re.sub(r"^(?:[-+>#\u2022]+|\d{1,2}[.)]) ", "", line) for line in lines if line]


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[*`\"${}\u201c\u201d]|__", "", text).split())


def _from_json(text: str) -> str | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if isinstance(value, dict):
        fields = {key.lower(): field for key, field in value.items()}
        value = next((fields[key] for key in _JSON_KEYS if key in fields), None)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = ", ".join(value)
    return f"Answer: {value}" if isinstance(value, str) else None


def _labelled(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """The line of each label and what follows it, the last label first."""
    for number in reversed(range(len(lines))):
        line = lines[number]
        for label in reversed(list(_LABEL.finditer(line))):
            clause = re.split(r"[.,;:]", line[max(0, label.start() - 80) : label.start()])[-1]
            following = list(filter(None, [line[label.end() :], *lines[number + 1 : number + 60]]))
            if following and not _DOUBT.search(clause):
                yield number, following


def _without_option_texts(line: str, options: Mapping[str, str]) -> str:
    """Shortens "B) the text of B" to "B", so that no word of an option is read as a letter."""
    for letter, text in options.items():
        words = _plain(text).rstrip(".")
        if words and words.lower() in line.lower():
            quoted = (
                rf"\(?\b{letter}(?:[).:,]| [-\u2013\u2014])? \(?(?i:{re.escape(words)})(?!\w)\)?"
            )
            line = re.sub(quoted, letter, line)
    return line


def _marked(line: str) -> bool:
    return bool(re.match(r"(?:Option )?\(?[A-Z](?:[).:]|$)", line))


def _bare(line: str, options: Mapping[str, str]) -> frozenset[str]:
    """The letters of a line that says nothing else."""
    line = line.upper() if re.fullmatch(r"a?b?c?d?", line) else line.strip("'")
    match = _LETTERS.match(line)
    tail = line[match.end() :] if match else ""
    if match and (tail in ("", ".", "!") or _VERDICT.fullmatch(tail)):
        return _offered(match[0], options)
    return _NOTHING


def _opening_letters(line: str, options: Mapping[str, str]) -> frozenset[str]:
    match = _LETTERS.match(line)
    return _offered(match[0], options) if match else _NOTHING


def _explained(line: str, rest: list[str], options: Mapping[str, str]) -> frozenset[str] | None:
    """The letters that open a line, before their reason. None if it opens with no answer."""
    match = _LETTERS.match(line)
    if not match or not (letters := _offered(match[0], options)):
        return None
    if line.startswith("a "):
        return None
    tail = line[match.end() :]
    if re.match(r"/|\?|,? or\b", tail) or _ANOTHER.search(tail) or (rest and _marked(rest[0])):
        return _NOTHING
    reasoned = _REASON.match(tail) or _VERDICT.match(tail) or match[0].endswith(")")
    return letters if reasoned else None


def _offered(text: str, options: Mapping[str, str]) -> frozenset[str]:
    runs = re.findall(r"[A-Z]+", re.sub(r"OPTIONS?|CHOICES?|BOTH|AND", " ", text.upper()))
    if any(run in _WORDS or (len(run) > 2 and len(set(run)) < len(run)) for run in runs):
        return _NOTHING
    letters = frozenset("".join(runs))
    return letters if letters <= set(options) else _NOTHING
