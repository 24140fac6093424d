import pytest

from pytest_soclab.errors import SoclabError
from pytest_soclab.importers.logs.times import Clock, iso, microseconds, zone

NOON = "2024-03-18T12:00:00.250000Z"


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-18T12:00:00.25Z",
        "2024-03-18T14:00:00.250+0200",
        "2024-03-18 07:00:00.250000000-05:00",
        "2024-03-18 12:00:00.25 UTC",
        1710763200.25,
        1710763200250,
        "1710763200250",
        1710763200250000,
        1710763200250000000,
        "/Date(1710763200250)/",
    ],
)
def test_each_spelling_is_the_same_time(value):
    assert iso(microseconds(Clock().read(value))) == NOON


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        ("2024-03-18 12:00:00", "--zone"),
        ("01/02/2024 12:00", "--time-format"),
        (20240318120000, "--time-format"),
        (0, "epoch"),
        (True, "not a time"),
        ("0001-01-01T00:00:00+01:00", "not a time"),
    ],
)
def test_nothing_is_guessed(value, advice):
    with pytest.raises(ValueError, match=advice):
        Clock().read(value)


@pytest.mark.parametrize("name", ["Europe/Berlin", "+01:00"])
def test_the_user_gives_the_zone_and_the_format(name):
    clock = Clock(zone(name), "%d/%m/%Y %H:%M:%S.%f")
    assert iso(microseconds(clock.read("18/03/2024 13:00:00.25"))) == NOON
    assert iso(microseconds(clock.read("2024-03-18T12:00:00.25Z"))) == NOON


def test_an_hour_that_comes_twice_is_refused():
    with pytest.raises(ValueError, match="clocks"):
        Clock(zone("Europe/Berlin")).read("2024-10-27 02:30:00")


def test_a_bad_zone_or_format_is_refused():
    with pytest.raises(SoclabError, match="unknown zone"):
        zone("Mars/Olympus")
    with pytest.raises(SoclabError, match="year"):
        Clock(format="%b %d %H:%M:%S")
