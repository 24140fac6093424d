"""Plays a story's scenes into streams of records, and builds its files from them."""

import gzip
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from pytest_soclab.errors import SoclabError, unknown
from pytest_soclab.tracks.flags import formats
from pytest_soclab.tracks.flags.capture import as_pcap
from pytest_soclab.tracks.flags.formats import START, Record
from pytest_soclab.tracks.flags.story import Content, Event, Scene, Story
from pytest_soclab.tracks.flags.template import Dice, Names, bounded

_MOST_RECORDS = 20_000
_MOST_SECONDS = 366 * 86_400
_MOST_BUILT = 48 << 20
_WRITERS = {
    "lines": formats.as_lines,
    "jsonl": formats.as_jsonl,
    "csv": formats.as_csv,
    "mbox": formats.as_mbox,
    "tar": formats.as_tar,
    "zip": formats.as_zip,
}

Place = tuple[str | int, ...]


class Unbuildable(SoclabError):
    """A story that cannot be built, with the place of the error in its file."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(f"{'.'.join(map(str, place))}: {cause}")
        self.place, self.cause = place, cause


@dataclass(frozen=True)
class Artifacts:
    files: Mapping[str, bytes]
    flag: str
    decoys: int


def build(story: Story, seed: str, *, sketch: bool = False) -> Artifacts:
    """Build a story's files. `sketch` skips repetitions, to check a story quickly."""
    return _Telling(seed, sketch).artifacts(story)


@contextmanager
def _at(*place: str | int) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise Unbuildable(place, "binary data stands where text must. Add |base64") from None
    except ValueError as error:
        raise Unbuildable(place, str(error)) from None


class _Telling:
    def __init__(self, seed: str, sketch: bool) -> None:
        self._dice, self._sketch = Dice(seed), sketch
        self._streams: dict[str, list[Record]] = {}
        self._unread: dict[str, Place] = {}
        self._records = self._bytes = 0
        self._told = False

    def artifacts(self, story: Story) -> Artifacts:
        cast = self._bind(story.cast, {}, ("cast",))
        for index, scene in enumerate(story.scenes):
            self._play(scene, cast, ("scenes", index))
        self._told = True
        files = {}
        for name, content in story.files.items():
            with _at("files", name):
                files[name] = self._content(content, cast)
        with _at("files"):
            formats.check_paths(files)
        for stream, place in self._unread.items():
            raise Unbuildable(place, f"no file shows the stream {stream!r}")
        if not self._dice.flags:
            raise Unbuildable(("files",), "nothing holds the flag. Write <<flag>> where it hides")
        return Artifacts(files, self._dice.flag, self._dice.decoys)

    def _bind(self, given: Mapping[str, Content], outer: Names, place: Place) -> dict[str, bytes]:
        names = dict(outer)
        for name, content in given.items():
            with _at(*place, name):
                names[name] = self._content(content, names)
        return names

    def _play(self, scene: Scene, cast: Names, place: Place) -> None:
        for number, case in enumerate(scene.cases):
            here = (*place, "cases", number)
            own = {name: content for name, content in case.items() if name != "times"}
            defaults = {name: content for name, content in scene.let.items() if name not in case}
            with _at(*here, "times"):
                times = self._times(self._content(case["times"], cast) if "times" in case else b"1")
            for _ in range(times):
                names = self._bind(defaults, self._bind(own, cast, here), (*place, "let"))
                with _at(*place, "at"):
                    clock = START + _whole(self._dice.fill(scene.at, names), _MOST_SECONDS)
                for index, event in enumerate(scene.events):
                    with _at(*place, "events", index):
                        clock = self._emit(event, names, clock, (*place, "events", index))

    def _emit(self, event: Event, names: Names, clock: int, place: Place) -> int:
        stream = self._streams.setdefault(event.into, [])
        self._unread.setdefault(event.into, (*place, "into"))
        pieces = [b""]
        if event.split is not None:
            whole = self._dice.fill(event.split, names)
            pieces = [whole[at : at + event.size] for at in range(0, len(whole), event.size)]
        for _ in range(self._times(self._dice.fill(event.times, names))):
            numbered = [*enumerate(pieces)]
            self._dice.rng.shuffle(numbered)
            for n, piece in numbered:
                self._count()
                clock += _whole(self._dice.fill(event.after, names), _MOST_SECONDS)
                if clock - START > _MOST_SECONDS:
                    raise ValueError("the story runs for more than a year")
                known = {**names, "time": f"{Record(clock, {}).moment:%Y-%m-%dT%H:%M:%SZ}".encode()}
                known |= {"n": b"%d" % n, "piece": piece} if event.split is not None else {}
                fields = {}
                for name, content in event.fields.items():
                    with _at(*place, name):
                        fields[name] = self._content(content, known)
                stream.append(Record(clock, fields))
        return clock

    def _times(self, text: bytes) -> int:
        times = _whole(text, _MOST_RECORDS)
        return min(times, 1) if self._sketch else times

    def _count(self) -> None:
        self._records += 1
        if self._records > _MOST_RECORDS:
            raise ValueError(f"the story has more than {_MOST_RECORDS:,} records")

    def _content(self, content: Content, names: Names) -> bytes:
        data = self._built(content, names)
        bounded(len(data))
        self._bytes += len(data)
        if self._bytes > _MOST_BUILT:
            raise ValueError(f"the story builds more than {_MOST_BUILT >> 20} MiB")
        return data

    def _built(self, content: Content, names: Names) -> bytes:
        kind, given = content.builder
        if kind == "text":
            return self._dice.fill(given, names)
        if kind == "one_of":
            choices = given if self._sketch else [self._dice.rng.choice(given)]
            return [self._content(choice, names) for choice in choices].pop()
        if kind == "gzip":
            return gzip.compress(self._content(given, names), mtime=0)
        if kind == "sqlite":
            return formats.as_sqlite({table: self._stream(table) for table in given})
        if kind == "pcap":
            return as_pcap(self._stream(given), self._dice.rng)
        if isinstance(given, str):
            return _WRITERS[kind](self._stream(given))
        members = [
            {"name": self._dice.fill(name, names), "content": self._content(member, names)}
            for name, member in given.items()
        ]
        return _WRITERS[kind]([Record(START, fields) for fields in members])

    def _stream(self, name: str) -> list[Record]:
        if not self._told:
            raise ValueError("a stream can be shown only under 'files'")
        if name not in self._streams:
            raise ValueError(unknown("stream", name, self._streams))
        self._unread.pop(name, None)
        records = [*self._streams[name]]
        self._dice.rng.shuffle(records)  # Or, at equal times, the order of the cases would show.
        return sorted(records, key=lambda record: record.time)


def _whole(text: bytes, most: int) -> int:
    if not text.isdigit() or int(text) > most:
        raise ValueError(f"expected a whole number up to {most:,}, not {text.decode()!r:.40}")
    return int(text)
