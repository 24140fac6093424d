"""Opens a stored run to go on with it.

Nothing in the folder changes until there is work to do, and then only with the run's own key.
"""

from collections.abc import Callable, Collection

from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.runs import manifest
from pytest_soclab.runs.folder import RunFolder
from pytest_soclab.runs.journal import Key, Note, Plan
from pytest_soclab.runs.reader import RunReader
from pytest_soclab.runs.tally import Tally
from pytest_soclab.runs.writer import RunWriter
from pytest_soclab.scoring.report import Report

# What may differ when a run goes on. Anything else would mix two experiments in one report.
# The key and the labels have checks of their own, and `digests` stand for the inputs.
_FREE_TO_CHANGE = (
    "judge",
    "policy_controls",
    "minimums",
    "options",
    "versions",
    "policy",
    "inputs",
    "started",
    "key",
    "labels",
)


class Unchanged:
    """Takes the place of a `RunWriter` when there is nothing to do. It writes nothing."""

    fault = None

    def __init__(self, tally: Tally) -> None:
        self.tally = tally

    def note(self, entry: Note) -> None:
        self.tally.note(entry)

    def close(self, reader: RunReader, key: object) -> tuple[Report, list[str]]:
        return self.tally.report(), []


class Resumption:
    def __init__(
        self, folder: RunFolder, replan: Callable[[Plan], Plan], reader: RunReader
    ) -> None:
        """Check the stored run and judge its records again.

        `replan` takes the stored plan, and gives that of this invocation.
        """
        self._folder = folder
        self._signed = (folder.path / manifest.NAME).exists()
        if self._signed:
            self._require_intact()
        self._lines, entries = reader.journal()
        self.tally = reader.tally(entries)
        self._plan = replan(self.tally.plan)
        self._require_same_experiment()
        self._keep_labels()
        if self._plan.key is not None or not self._signed:
            self._require_same_key()

    def go_on(self, selected: Collection[Key], *, all_collected: bool) -> RunWriter | Unchanged:
        cards = self.tally.report().modes
        errored = {
            Key(result.name, mode, result.trial)
            for mode, card in cards.items()
            for result in card.episodes
            if result.status == "error"
        }
        to_run = set(selected) - (self.tally.finished().keys() - errored)
        finished = self._signed and all(card.gates["complete"] for card in cards.values())
        # With no episode in error, a run is incomplete through a fault such as a broken file.
        to_mend = not finished and not errored and all_collected
        if self._signed and not to_run and not to_mend:
            self.tally.plan = self.tally.plan.model_copy(update={"minimums": self._plan.minimums})
            return Unchanged(self.tally)
        if finished and any(card.level for card in cards.values()):
            raise self._refusal(
                f"it is finished and has its level, and {min(to_run)} was no part of it. "
                "Start a new run."
            )
        if finished and not all_collected:
            raise self._refusal("it is finished, and a file could not be collected this time")
        self._require_same_key()
        if finished:
            self._folder.set_conclusions_aside()
        return RunWriter.resume(self._folder, self._plan, self.tally, self._lines)

    def _require_intact(self) -> None:
        statement = manifest.read_manifest(self._folder.path, None)
        never_whole = statement.predicate.heads.keys() - statement.files.keys()
        for name, fault in manifest.altered_files(self._folder.path, statement):
            if name not in manifest.RENDERINGS and name not in never_whole:
                raise SoclabError(fault)

    def _require_same_key(self) -> None:
        """A run that began without a key may be given one."""
        stored = self.tally.plan.key
        if stored not in (None, self._plan.key):
            raise self._refusal(
                f"it must keep its signing key, {stored:.16}. Give that --soclab-key."
            )

    def _keep_labels(self) -> None:
        """A resumption may repeat the run's labels or leave them out, but not change or add one."""
        stored = self.tally.plan.labels
        for key, value in self._plan.labels.items():
            if stored.get(key) != value:
                had = f"{key}={stored[key]}" if key in stored else f"no label {key}"
                raise self._refusal(
                    f"it began with {had}, and this run has {key}={value}. "
                    "Leave that --soclab-label out, or start a new run."
                )
        self._plan = self._plan.model_copy(update={"labels": stored})

    def _require_same_experiment(self) -> None:
        stored, plan = self.tally.plan, self._plan
        differing = [name for name, value in plan if value != getattr(stored, name)]
        differing += ["order of modes"] if list(plan.modes) != list(stored.modes) else []
        if "digests" in differing:
            differing.remove("digests")
            changed = (name for name, new in plan.digests if new != getattr(stored.digests, name))
            differing += [f"{name.replace('_', ' ')} files" for name in changed]
        if differing := [name for name in differing if name not in _FREE_TO_CHANGE]:
            raise self._refusal(
                f"this run differs in its {', '.join(differing)}. "
                f"It began with: {' '.join(stored.options) or 'no options'}"
            )

    def _refusal(self, why: str) -> FileError:
        return FileError(self._folder.path, None, f"cannot be resumed, since {why}")
