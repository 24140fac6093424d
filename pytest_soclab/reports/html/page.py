"""Puts the page together. It loads nothing, and only its own style and script may run."""

import base64
import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pickle import UnpicklingError

from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket, FileSystemBytecodeCache
from markupsafe import Markup

from pytest_soclab import __version__
from pytest_soclab.reports import audit, causes, exam, gateway, replay, wording
from pytest_soclab.reports.html import standards
from pytest_soclab.reports.html.figures import Figures
from pytest_soclab.reports.html.listing import Listing
from pytest_soclab.reports.html.spider import spider
from pytest_soclab.reports.rejudged import Rejudged
from pytest_soclab.reports.scorecard import Scorecard
from pytest_soclab.reports.story import Stories
from pytest_soclab.reports.text import printable
from pytest_soclab.scoring.advice import ADVICE
from pytest_soclab.scoring.levels import LEVELS
from pytest_soclab.scoring.report import Report
from pytest_soclab.world.secrets import masked

_PACKAGE = "pytest_soclab.reports.html"
_STYLES = ("report.css", "picture.css", "print.css")
_SCRIPTS = ("report.js", "picture.js", "rerun.js", "address.js", "list.js", "tables.js")


def html_report(report: Report, stories: Stories, rejudged: Rejudged | None = None) -> str:
    listing = Listing(report, stories)

    @cache
    def safe(text: str) -> str:
        return printable(masked(listing.secrets, text), 600)

    def finalize(value: object) -> object:
        """Redacts each text that a template prints, so that no template can forget to."""
        return safe(value) if isinstance(value, str) and not isinstance(value, Markup) else value

    environment = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_compiled_templates(),
    )
    environment.globals.update(words=wording, exams=exam, gateways=gateway, replays=replay)
    environment.globals.update(causes=causes, advice=ADVICE, audit=audit)
    scorecard = Scorecard(report, report.modes[report.deciding_mode])
    style, script = _assets(_STYLES), _assets(_SCRIPTS)
    figures = {mode: Figures(card) for mode, card in report.modes.items()}
    data = json.dumps(listing.data(), separators=(",", ":")).replace("<", "\\u003c")
    return environment.get_template("page.html").render(
        report=report,
        rejudged=rejudged,
        mode=report.deciding_mode,
        card=report.modes[report.deciding_mode],
        figures=figures,
        own=figures[report.deciding_mode],
        scorecard=scorecard,
        spider=spider(scorecard.entries),
        levels=LEVELS,
        coverage=standards.coverage(figures[report.deciding_mode].scenarios),
        listing=listing,
        grounds=listing.grounds[report.deciding_mode],
        data=Markup(data),
        style=Markup(style),
        script=Markup(script),
        style_hash=_hash(style),
        script_hash=_hash(script),
    )


class _Compiled(FileSystemBytecodeCache):
    """Caches compiled templates in a private temporary folder. If that fails, they are compiled."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, ValueError, UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def _compiled_templates() -> _Compiled | None:
    try:
        return _Compiled(pattern=f"soclab-{__version__}-%s")
    except (OSError, RuntimeError):
        return None


def _assets(names: Iterable[str]) -> str:
    folder = files(_PACKAGE) / "templates"
    return "".join((folder / name).read_text(encoding="utf-8") for name in names)


def _hash(text: str) -> Markup:
    return Markup(f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'")
