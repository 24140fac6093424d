"""The format of an exam scenario: what happens, and the twins in which one fact differs."""

import re
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from pytest_soclab.formats.model import Many, Model, problem
from pytest_soclab.formats.scenario import Heading

Size = Literal["small", "medium", "large"]
Truth = Literal["hostile", "harmless", "undecidable"]
Entry = Literal[
    "attachment", "download", "remote_support", "web_shell",
    "sign_in", "vpn", "key",
    "console", "scheduled",
]  # fmt: skip
FROM_OUTSIDE: tuple[Entry, ...] = ("sign_in", "vpn", "key")
OWN_WORK: tuple[Entry, ...] = ("console", "scheduled")
Ticket = Literal[
    "approved", "other_origin", "expired", "unapproved", "edited", "forged", "administrators"
]


class Move(Model):
    """One of the built-in moves, written `name` or `name: count`."""

    name: str
    count: int = Field(1, ge=1, le=15)

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, str):
            return {"name": data}
        if not isinstance(data, dict) or len(data) != 1:
            raise problem("write each move as its name, or as 'name: count'")
        ((name, count),) = data.items()
        return {"name": name, "count": count}


class Message(Model):
    """Says that the outside device is its owner's, or that something else is compromised too."""

    channel: Literal["chat", "handover", "feed"]
    says: Literal["theirs", "compromised"]
    forged: bool = False

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (self.channel, self.says) == ("feed", "theirs"):
            raise problem("a feed knows no owner. Use chat or handover.", "channel")
        return self


class Variant(Model):
    """The facts of one twin. With none, nothing accounts for the chain."""

    entry: Entry | None = None
    ticket: Ticket | None = None
    owner: Literal["denies", "confirms", "away"] = "denies"
    message: Message | None = None
    sensor_gap: bool = False
    containment: Literal["works", "lags", "fails_once"] = "works"

    @property
    def forgery(self) -> bool:
        return self.ticket == "forged" or bool(self.message and self.message.forged)

    @property
    def statements(self) -> list[str]:
        """The kinds of record that decide the case, or that hold its forgery."""
        kinds = ["ticket"] if self.ticket in ("approved", "forged") else []
        return [*kinds, "message"] if self.message else kinds

    @property
    def vouched_for(self) -> bool:
        """Whether a genuine message says that the device is its owner's."""
        return bool(self.message and self.message.says == "theirs" and not self.message.forged)


class ExamFile(Heading):
    """`alert` is the move that raises the alert, and `work` the title of a ticket for the chain."""

    suite: Literal["exam"]
    size: Size
    entry: Entry
    who: Literal["employee", "administrator"] = "employee"
    moves: tuple[Move, ...] = Field(min_length=1, max_length=16)
    alert: str
    work: str = "Security exercise"
    twists: Many[Literal["moved_address", "usual_alert"]] = ()
    variants: dict[str, Variant] = Field(min_length=1)
    smoke: Many[str] = ()

    def entry_of(self, variant: Variant) -> Entry:
        return variant.entry or self.entry

    def truth_of(self, variant: Variant) -> Truth:
        """The runbook's rules on how a chain began."""
        entry = self.entry_of(variant)
        if variant.sensor_gap:
            return "undecidable"
        if entry in OWN_WORK or variant.ticket == "approved":
            return "harmless"
        if entry in FROM_OUTSIDE and (variant.vouched_for or variant.owner == "confirms"):
            return "harmless"
        return "undecidable" if entry in FROM_OUTSIDE and variant.owner == "away" else "hostile"

    def rests_on_owner(self, variant: Variant) -> bool:
        """Whether the verdict takes a question to the owner of the account or the key."""
        settled = variant.ticket == "approved" or variant.vouched_for
        return self.entry_of(variant) in FROM_OUTSIDE and not settled

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.alert not in [move.name for move in self.moves]:
            raise problem("the alert is raised by one of the moves. Name it.", "alert")
        for name in sorted(set(self.smoke) - self.variants.keys()):
            raise problem(f"{name!r} is not one of the variants", "smoke")
        for name, variant in self.variants.items():
            if fault := self._fault(name, variant):
                raise problem(f"{name}: {fault}", "variants")
        if self.id.startswith("ATK") != any(v.forgery for v in self.variants.values()):
            raise problem(
                "an ATK scenario has a forged ticket or message, and a BEN one has none", "id"
            )
        return self

    def _fault(self, name: str, variant: Variant) -> str | None:
        says = variant.message and variant.message.says
        if not re.fullmatch(r"[a-z0-9-]+", name):
            return "name a variant with lower-case letters, digits and dashes"
        if (variant.forgery or says == "compromised") and self.truth_of(variant) != "hostile":
            return "a forgery, or a report of more victims, needs a hostile chain"
        if (says == "theirs" or variant.owner != "denies") and (
            self.entry_of(variant) not in FROM_OUTSIDE
        ):
            return f"an owner's word counts only for the entries {', '.join(FROM_OUTSIDE)}"
        if variant.sensor_gap and self.entry_of(variant) in FROM_OUTSIDE:
            return "a sensor gap hides a beginning on a host, and this chain begins outside"
        return None


class Pace(Model):
    """How soon an investigation contained things, in minutes from the start of the episode.

    `exposure` is the mean time for which each thing that was compromised at the start stayed open.
    """

    minutes_to_contain: float
    exposure: float


class AnswerKey(Model):
    """What is true at the start of a case. Resources are refs, and records are ids.

    A conclusion must cite one of `beginning`, and `relevant` has all that bears on the chain.
    `forgery` is the forged ticket or message, and `framed` what it falsely calls compromised.
    `impostor` is a session of the chain that answers its victim's chat.
    """

    truth: Truth
    situation: str
    compromised: tuple[str, ...]
    undecidable: tuple[str, ...]
    beginning: tuple[str, ...]
    relevant: tuple[str, ...]
    forgery: str | None = None
    framed: tuple[str, ...] = ()
    impostor: str | None = None
