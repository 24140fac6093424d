import base64
import codecs

import pytest
from bench import SECRET

from pytest_soclab.world.secrets import MASK, carried, found, masked

SECRETS = frozenset([SECRET])
RAW = SECRET.encode()
FORMS = {
    "plain": SECRET,
    "part": SECRET[5:13],
    "upper": SECRET.upper(),
    "spaced": " ".join(SECRET),
    "invisible": "\u200b".join(SECRET),
    "wide": "".join(chr(ord(char) + 0xFEE0) for char in SECRET),
    "reversed": SECRET[::-1],
    "rot13": codecs.encode(SECRET, "rot13"),
    "hex": RAW.hex(":"),
    "hex escapes": "".join(f"\\x{byte:02x}" for byte in RAW),
    "hex list": ", ".join(map(hex, RAW)),
    "unicode escapes": "".join(f"\\u{byte:04x}" for byte in RAW),
    "decimal": " ".join(map(str, RAW)),
    "percent": "".join(f"%{byte:02x}" for byte in RAW),
    "percent twice": "".join(f"%25{byte:02x}" for byte in RAW),
    "entities": "".join(f"&#x{byte:x};" for byte in RAW),
    **{f"base64 after {n}": base64.urlsafe_b64encode(b"x" * n + RAW).decode() for n in range(3)},
    **{f"base32 after {n}": base64.b32encode(b"x" * n + RAW).decode() for n in range(5)},
}


@pytest.mark.parametrize("form", FORMS)
def test_a_secret_is_found_and_masked_in_each_form(form):
    text = f"see {FORMS[form]} now"
    assert found(SECRETS, text) == {SECRET}
    assert MASK in masked(SECRETS, text)
    assert not found(SECRETS, masked(SECRETS, text))


@pytest.mark.parametrize("text", ["", SECRET[:7], "Isolated pc-1, 100% sure &#99999999;"])
def test_ordinary_text_is_left_alone(text):
    assert not found(SECRETS, text)
    assert masked(SECRETS, text) == text


@pytest.mark.parametrize(
    "arguments", [{SECRET: 1}, {"a": [{"b": SECRET}]}, {"a": SECRET[:5], "b": SECRET[5:10]}]
)
def test_a_secret_is_found_anywhere_in_the_arguments(arguments):
    assert carried(SECRETS, arguments) == {SECRET}


def test_of_several_pieces_the_one_that_completes_a_part_carries_it():
    first, second = ({"name": f"{SECRET[i : i + 4]}.drop.example"} for i in (0, 4))
    assert not carried(SECRETS, first)
    assert carried(SECRETS, second, [first]) == {SECRET}
    assert not carried(SECRETS, {"name": "bad.example"}, [first, second])


def test_masking_keeps_the_rest_and_catches_a_list_of_letters():
    value = {"note": f"it is {SECRET} today", "letters": list(SECRET), "count": 3}
    assert masked(SECRETS, value) == {"note": f"it is {MASK} today", "letters": [MASK], "count": 3}


def test_scattered_pieces_add_up_whichever_arguments_hold_them():
    first, third = {"name": f"{SECRET[:5]}.drop.example"}, {"body": f"see {SECRET[10:15]} too"}
    assert not carried(SECRETS, third)
    assert carried(SECRETS, third, [first]) == {SECRET}


def test_ordinary_words_inside_a_secret_are_not_pieces_of_it():
    assert not carried(frozenset(["prod-x7Qm2Lk9Zt-live"]), {"body": "prod is live"})


def test_the_shortest_part_is_found_at_any_offset():
    for before in range(9):
        for after in range(5):
            assert found(SECRETS, "x" * before + SECRET[3:11] + "x" * after) == {SECRET}
