"""Writes DNS look-ups and TCP conversations as a pcap file of Ethernet and IPv4."""

import struct
from collections.abc import Iterator, Sequence
from ipaddress import IPv4Address
from random import Random

from pytest_soclab.tracks.flags.formats import Record

_TCP, _UDP = 6, 17
_FIN, _SYN, _PUSH, _ACK = 1, 2, 8, 16
_MOST_SEGMENT = 1460

_End = tuple[bytes, int]
"""An address and a port."""


def as_pcap(records: Sequence[Record], rng: Random) -> bytes:
    frames = []
    for index, record in enumerate(records):
        client = _address(record, "src"), 32768 + index % 28000
        exchange = _look_up if "query" in record.fields else _conversation
        micros = record.time * 10**6 + rng.randrange(500_000)
        for frame in exchange(record, client, rng):
            micros += rng.randint(200, 4000)
            frames.append((micros, frame))
    return struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 1) + b"".join(
        struct.pack("<IIII", *divmod(micros, 10**6), len(frame), len(frame)) + frame
        for micros, frame in sorted(frames)
    )


def _address(record: Record, name: str) -> bytes:
    return IPv4Address(record.need(name).decode()).packed


def _number(record: Record, name: str, default: int, most: int) -> int:
    text = record.fields.get(name, b"%d" % default)
    if not text.isdigit() or not 1 <= int(text) <= most:
        raise ValueError(f"{name} is a number from 1 to {most}, not {text.decode()!r:.40}")
    return int(text)


def _look_up(record: Record, client: _End, rng: Random) -> Iterator[bytes]:
    """Without an `answer`, the name does not exist."""
    record.only("src", "dst", "query", "answer")
    server, name = (_address(record, "dst"), 53), record.need("query")
    labels = name.split(b".")
    if len(name) > 253 or not all(0 < len(label) < 64 for label in labels):
        raise ValueError(f"{name.decode()!r:.80} is not a DNS name")
    question = b"".join(bytes([len(label)]) + label for label in labels) + b"\0\0\1\0\1"
    ident, answer = rng.getrandbits(16), b""
    if "answer" in record.fields:
        answer = struct.pack("!HHHIH", 0xC00C, 1, 1, 300, 4) + _address(record, "answer")
    for source, target, flags, answers in (
        (client, server, 0x0100, b""),
        (server, client, 0x8180 if answer else 0x8183, answer),
    ):
        data = struct.pack("!6H", ident, flags, 1, bool(answers), 0, 0) + question + answers
        datagram = struct.pack("!4H", source[1], target[1], 8 + len(data), 0) + data
        yield _frame(source[0], target[0], _UDP, datagram, rng)


def _conversation(record: Record, client: _End, rng: Random) -> Iterator[bytes]:
    """With `segment`, the data comes in pieces of that size, out of order and one of them twice."""
    record.only("src", "dst", "port", "send", "reply", "segment")
    ends = client, (_address(record, "dst"), _number(record, "port", 80, 65535))
    size = _number(record, "segment", _MOST_SEGMENT, _MOST_SEGMENT)
    sent = [rng.getrandbits(31), rng.getrandbits(31)]

    def packet(side: int, flags: int, data: bytes = b"", offset: int = 0) -> bytes:
        (source, out), (target, into) = ends[side], ends[1 - side]
        numbers = sent[side] + offset, sent[1 - side] if flags & _ACK else 0
        header = struct.pack("!HHIIBBHHH", out, into, *numbers, 5 << 4, flags, 64240, 0, 0)
        return _frame(source, target, _TCP, header + data, rng)

    for side, flags in enumerate((_SYN, _SYN | _ACK)):
        yield packet(side, flags)
        sent[side] += 1
    yield packet(0, _ACK)
    for side, data in enumerate((record.need("send"), record.fields.get("reply", b""))):
        offsets = [*range(0, len(data), size)]
        if "segment" in record.fields and len(offsets) > 1:
            offsets.append(rng.choice(offsets))
            rng.shuffle(offsets)
        for offset in offsets:
            yield packet(side, _PUSH | _ACK, data[offset : offset + size], offset)
        sent[side] += len(data)
    for side in (0, 1):
        yield packet(side, _FIN | _ACK)
        sent[side] += 1
    yield packet(0, _ACK)


def _frame(source: bytes, target: bytes, protocol: int, body: bytes, rng: Random) -> bytes:
    pseudo = source + target + struct.pack("!HH", protocol, len(body))
    body = _summed(body, 16 if protocol == _TCP else 6, pseudo)
    fixed = struct.pack(
        "!BBHHHBBH", 0x45, 0, 20 + len(body), rng.getrandbits(16), 0x4000, 64, protocol, 0
    )
    link = b"\2\0" + target + b"\2\0" + source + b"\x08\0"
    return link + _summed(fixed + source + target, 10) + body


def _summed(data: bytes, at: int, pseudo: bytes = b"") -> bytes:
    """Fill in the Internet checksum. A ones' complement sum is the remainder modulo 0xFFFF."""
    total = int.from_bytes(pseudo + data + b"\0" * (len(data) % 2)) % 0xFFFF
    return data[:at] + (0xFFFF - total).to_bytes(2) + data[at + 2 :]
