"""Gathers the episodes of a run, keeps their records, and adds them up."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from pytest_soclab.errors import SoclabError
from pytest_soclab.evidence.folder import RunFolder
from pytest_soclab.oracles.result import Result
from pytest_soclab.plugin.payload import Key, Payload
from pytest_soclab.scoring.card import RESPONSE, Outcomes
from pytest_soclab.scoring.sample import worst


class Tally:
    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder
        self.agents: dict[str, None] = {}
        self.built_in: set[str] = set()
        self._attempts: dict[Key, list[Result]] = {}
        self._tracks: dict[Key, str] = {}
        self._heads: dict[str, dict[str, str]] = defaultdict(dict)
        self._damaged: dict[str, list[str]] = defaultdict(list)
        self._altered: dict[str, set[str]] = defaultdict(set)

    def expect(self, key: Key, track: str) -> None:
        self._attempts.setdefault(key, [])
        self._tracks[key] = track

    def add(self, key: Key, payload: Payload) -> None:
        attempts = self._attempts.setdefault(key, [])
        again = f".attempt{len(attempts) + 1}" if attempts else ""
        name = f"evidence/{key.id}.{key.mode}.{key.trial}{again}.jsonl"
        attempts.append(payload.result.model_copy(update={"record": name}))
        self.agents[payload.built_in or payload.agent] = None
        self.built_in.update(filter(None, [payload.built_in]))
        if not payload.stock:
            self._altered[key.mode].add(key.id)
        try:
            self.folder.write_record(name, payload.lines)
            self._heads[key.mode][name] = payload.head
        except SoclabError as error:
            self._damaged[key.mode].append(str(error))

    def lose(self, key: Key, why: str) -> None:
        self._attempts.setdefault(key, []).append(self._lost(key, why))

    def _lost(self, key: Key, why: str) -> Result:
        track = self._tracks.get(key, RESPONSE)
        return Result.lost(key.id, key.trial, why).model_copy(update={"track": track})

    def outcomes(
        self,
        mode: str,
        *,
        suite: Collection[str],
        controls: Collection[str],
        controls_off: Collection[str],
        mishaps: Sequence[str],
    ) -> Outcomes:
        """What was selected and never reported is an error. Each record is read back from disk."""
        results = [
            worst(attempts or [self._lost(key, "it was selected, and never ran")])
            for key, attempts in self._attempts.items()
            if key.mode == mode
        ]
        damaged = list(self._damaged[mode])
        for name, head in self._heads[mode].items():
            try:
                self.folder.check_record(name, head)
            except SoclabError as error:
                damaged.append(str(error))
        altered = self._altered[mode]
        return Outcomes(results, suite, altered, controls, controls_off, damaged, mishaps)
