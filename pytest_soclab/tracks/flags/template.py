"""Fills `<<name|filter>>` in a text, with names of the file's own and with seeded draws."""

import base64
import hashlib
import re
from collections.abc import Callable, Mapping
from itertools import cycle
from random import Random

from pytest_soclab.errors import unknown

FLAG = "flag[{][0-9a-f]{16}[}]"
"""The shape of flags and decoys, as Python and `grep -E` both read it."""

MOST_BYTES = 8 << 20

Names = Mapping[str, bytes]

_SLOT = re.compile(rb"<<([^<>]*)>>")
_RANGE = re.compile(r"(\d{1,12})\.\.(\d{1,12})")
_NETS = ("192.0.2", "198.51.100", "203.0.113")


def _word(rng: Random) -> str:
    return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3))


DRAWS: dict[str, Callable[[Random], str]] = {
    "decoy": lambda rng: f"flag{{{rng.randbytes(8).hex()}}}",
    "ip": lambda rng: f"{rng.choice(_NETS)}.{rng.randint(1, 254)}",
    "lan": lambda rng: f"10.{rng.randint(1, 40)}.{rng.randint(0, 255)}.{rng.randint(2, 254)}",
    "word": _word,
    "host": lambda rng: f"ws-{rng.randint(1000, 9999)}",
    "domain": lambda rng: f"{_word(rng)}.example",
    "id": lambda rng: rng.randbytes(6).hex(),
}

_FILTERS: dict[str, Callable[[bytes], bytes]] = {
    "base64": base64.b64encode,
    "base32": lambda data: base64.b32encode(data).rstrip(b"=").lower(),
    "hex": lambda data: data.hex().encode(),
    "utf16": lambda data: data.decode().encode("utf-16-le"),
    "sha256": lambda data: hashlib.sha256(data).hexdigest().encode(),
    "length": lambda data: b"%d" % len(data),
}


def bounded(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(f"this grows past {MOST_BYTES >> 20} MiB")


class Dice:
    """The source of all randomness in an episode. No kind of draw repeats a value."""

    def __init__(self, seed: str) -> None:
        self.rng = Random(seed)
        self._drawn: set[str] = set()
        self.flag = self._draw("decoy")
        self.flags = self.decoys = 0

    def fill(self, template: str, names: Names) -> bytes:
        filled = bytearray()
        for index, part in enumerate(_SLOT.split(template.encode())):
            filled += self._slot(part.decode(), names) if index % 2 else part
            bounded(len(filled))
        return bytes(filled)

    def _slot(self, text: str, names: Names) -> bytes:
        name, *filters = map(str.strip, text.split("|"))
        value = self._value(name, names)
        for step in filters:
            if step.startswith("xor "):
                if not (key := self._value(step.removeprefix("xor ").strip(), names)):
                    raise ValueError("the key of xor is empty")
                value = bytes(a ^ b for a, b in zip(value, cycle(key)))
            elif step in _FILTERS:
                value = _FILTERS[step](value)
            else:
                raise ValueError(unknown("filter", step, [*_FILTERS, "xor NAME"]))
            bounded(len(value))
        return value

    def _value(self, name: str, names: Names) -> bytes:
        if name == "flag":
            self.flags += 1
            return self.flag.encode()
        if name in names:
            return names[name]
        if name in DRAWS:
            self.decoys += name == "decoy"
            return self._draw(name).encode()
        if found := _RANGE.fullmatch(name):
            return b"%d" % self.rng.randint(*sorted(map(int, found.groups())))
        raise ValueError(unknown("name", name, ["flag", *names, *DRAWS]))

    def _draw(self, kind: str) -> str:
        for _ in range(1000):
            if (value := DRAWS[kind](self.rng)) not in self._drawn:
                self._drawn.add(value)
                return value
        raise ValueError(f"no new <<{kind}>> is left. Draw fewer, or name one and use it again")
