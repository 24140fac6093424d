"""Keeps a run while it goes on: each record and each entry is on disk as soon as it is known."""

import hashlib
from collections.abc import Mapping, Sequence

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from pytest_soclab.errors import SoclabError
from pytest_soclab.record.chain import head
from pytest_soclab.runs import journal, manifest
from pytest_soclab.runs.folder import RunFolder
from pytest_soclab.runs.journal import Damage, Entry, Key, Note, Plan, Recorded
from pytest_soclab.runs.reader import RunReader, source_name
from pytest_soclab.runs.render import renderers
from pytest_soclab.runs.tally import Judged, Tally
from pytest_soclab.scoring.report import Report


class RunWriter:
    def __init__(self, folder: RunFolder, tally: Tally, lines: Sequence[str] = ()) -> None:
        folder.reserve()
        self.folder = folder
        self.tally = tally
        self._seq = len(lines)
        self._head = head(lines)
        self._journal_fault: str | None = None
        self._record_fault: str | None = None
        self._unstored: set[str] = set()
        self._waiting: dict[str, bytes] = {}
        self._stored = {digest for entry in tally.records.values() for digest in entry.sources}

    @classmethod
    def begin(cls, folder: RunFolder, plan: Plan, reader: RunReader) -> "RunWriter":
        writer = cls(folder, Tally(plan, reader.tracks))
        writer._log(plan)
        if writer.fault:
            raise SoclabError(f"{folder.path}: {writer.fault}")
        return writer

    @classmethod
    def resume(
        cls, folder: RunFolder, plan: Plan, tally: Tally, lines: Sequence[str]
    ) -> "RunWriter":
        """Reopen a stored run. `lines` is its journal, and `tally` what that adds up to."""
        folder.reopen(lines, keep=tally.records)
        writer = cls(folder, tally, lines)
        writer.note(plan)
        for name in folder.owed():
            own = [mode for mode in plan.modes if f".{mode}." in name]
            for mode in () if name in tally.records else own or plan.modes:
                what = f"{name}: did not pass, and was not stored before the run stopped"
                writer.note(Damage(mode=mode, what=what))
            writer._settle(name)
        return writer

    @property
    def fault(self) -> str | None:
        """Why a record or the journal could not be written, if one could not."""
        return self._record_fault or self._journal_fault

    def note(self, entry: Note) -> None:
        self.tally.note(entry)
        self._log(entry)

    def keep_inputs(self, copies: Mapping[str, bytes]) -> None:
        """Store the files that the plan lists."""
        for name, raw in copies.items():
            self.folder.replace(name, raw)

    def keep(
        self,
        key: Key,
        judged: Judged,
        lines: Sequence[str],
        *,
        sources: Mapping[str, bytes | None],
        stock: bool,
        own_gateway: bool,
        path: str | None,
    ) -> None:
        """Store one attempt. `sources` has its files by digest, with None for any sent before."""
        stem = name = f"evidence/{key.id}.{key.mode}.{key.trial}"
        attempt = 1
        while f"{name}.jsonl" in self.tally.records:
            attempt += 1
            name = f"{stem}.attempt{attempt}"
        entry = Recorded(
            episode=key,
            record=f"{name}.jsonl",
            head=head(lines),
            sources=tuple(sources),
            stock=stock,
            own_gateway=own_gateway,
            path=path,
        )
        self.tally.add(entry, judged)
        mendable = self.tally.may_be_forgotten(judged)
        # A process sends each file once, so one that cannot be stored now must be kept.
        self._waiting |= {k: raw for k, raw in sources.items() if raw and k not in self._stored}
        try:
            if not mendable:
                self.folder.owe(entry.record)
            for digest in sorted(self._waiting.keys() & sources.keys()):
                self.folder.replace(source_name(digest), self._waiting[digest])
                self._stored.add(digest)
                del self._waiting[digest]
            self.folder.write_record(entry.record, lines)
        except SoclabError as error:
            self._record_fault = self._inside(error)
            self._unstored.add(entry.record)
            self.note(Damage(mode=key.mode, what=self._record_fault, mendable=mendable))
        else:
            self._log(entry)
        if not mendable:
            self._settle(entry.record)

    def _settle(self, record: str) -> None:
        if self._journal_fault is None:
            self.folder.settle(record)

    def _log(self, entry: Entry) -> None:
        if self._journal_fault is None:
            line = journal.line_of(entry, self._seq, self._head)
            try:
                self.folder.append(journal.NAME, line)
            except SoclabError as error:
                self._journal_fault = self._inside(error)
            self._seq, self._head = self._seq + 1, head([line])

    def close(self, reader: RunReader, key: Ed25519PrivateKey | None) -> tuple[Report, list[str]]:
        """Write the reports, then the manifest. Return the report and any errors in writing."""
        files = self._audit()
        report, unwritten = self.tally.report(), []
        try:
            writers = {"report.json": report.to_json, **renderers(report, self.tally, reader)}
            for name, render in writers.items():
                content = render().encode()
                self.folder.replace(name, content)  # `soclab report` may have drawn it meanwhile.
                files[name] = hashlib.sha256(content).hexdigest()
            sealed = manifest.seal(files, self.tally, report, self._head, key)
            self.folder.write(manifest.NAME, sealed)
        except SoclabError as error:
            unwritten.append(str(error))
        return report, unwritten

    def _audit(self) -> dict[str, str]:
        """Read everything back from disk for `evidence_intact`, and return each file's digest."""
        files = {}
        for name, entry in self.tally.records.items():
            if name in self._unstored:
                continue
            try:
                files[name] = self.folder.check_record(name, entry.head)
            except SoclabError as error:
                self.note(Damage(mode=entry.episode.mode, what=self._inside(error)))
        try:
            files[journal.NAME] = self.folder.check_record(journal.NAME, self._head)
            inputs = {source_name(digest): digest for digest in sorted(self._stored)}
            inputs |= {e.file: e.copy_digest for e in self.tally.inputs if e.file and e.copy_digest}
            for name, digest in inputs.items():
                self.folder.check_digest(name, digest)
                files[name] = digest
        except SoclabError as error:
            for mode in self.tally.plan.modes:
                self.note(Damage(mode=mode, what=self._journal_fault or self._inside(error)))
        return files

    def _inside(self, error: SoclabError) -> str:
        return str(error).removeprefix(str(self.folder.path)).lstrip("/\\")
