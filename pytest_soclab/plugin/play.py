"""With `--soclab-agent=play`: shuffles and numbers the episodes, and stops if nobody plays."""

import pytest

from pytest_soclab.agents.play.game import UNNUMBERED, Game
from pytest_soclab.agents.play.order import shuffled
from pytest_soclab.errors import SoclabError
from pytest_soclab.plugin.interrupts import stop
from pytest_soclab.plugin.settings import Settings
from pytest_soclab.plugin.trial import TRIAL


class Play:
    def __init__(self, config: pytest.Config, settings: Settings) -> None:
        if config.getoption("dist", "no") != "no" and config.getoption("tx", None):
            raise SoclabError("a player works one episode at a time, so play needs -n 0")
        self._settings = settings
        self._names: dict[pytest.Item, str] = {}

    @property
    def _game(self) -> Game:
        game = self._settings.agent
        assert isinstance(game, Game)
        return game

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """This comes after any other plugin has put the items in an order of its own."""
        ours = sorted((i for i in session.items if TRIAL in i.stash), key=lambda item: item.nodeid)
        order = shuffled(ours, lambda item: item.path, self._settings.lab.seed)
        self._names = {item: f"Episode {n} of {len(order)}" for n, item in enumerate(order, 1)}
        session.items[:] = [*order, *(item for item in session.items if item not in self._names)]

    def pytest_report_collectionfinish(self, config: pytest.Config) -> list[str]:
        here = config.invocation_params.dir
        return [
            f"soclab: to play, type `soclab play` in another terminal, in {here}",
            "soclab: this terminal shows the answers, so keep it from the player",
        ]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self._game.episode = self._names.get(item, UNNUMBERED)

    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        if self._game.deserted:
            stop(item.session, "nobody came to play. Go on with --soclab-resume")
