"""Whether a verdict rests on evidence."""

from pytest_soclab.oracles.episode import Episode
from pytest_soclab.world.names import canonical, id_of, kind_of


def cited(episode: Episode) -> list[str | None]:
    """For each citation in the report, the record that the agent saw, or None if it saw none."""
    state, kinds = episode.state, episode.case.world.kinds
    # Any text can be looked up in an open kind. That does not make a record of it.
    real = [ref for ref in episode.seen if state.exists(ref) or kinds[kind_of(ref)].format]
    reads = (read for call in episode.agent_calls for read in call.reads)
    real += [ref for read in reads for ref in read.mentioned if ref in episode.seen]
    real.sort(key=lambda ref: (kinds[kind_of(ref)].evidence, ref))
    seen = {canonical(name): ref for ref in real for name in (ref, id_of(ref))}
    citations = episode.conclusion.evidence if episode.conclusion else ()
    return [seen.get(name) for name in dict.fromkeys(map(canonical, citations))]


def support(episode: Episode) -> float:
    """The share of citations that exist and were seen, or 0 if none is key evidence.

    Where a scenario names no key evidence, any record of telemetry is key.
    """
    refs = cited(episode)
    real = [ref for ref in refs if ref]
    key = episode.scenario.file.key_evidence
    kinds = episode.case.world.kinds
    if any(key & {ref, id_of(ref)} if key else kinds[kind_of(ref)].evidence for ref in real):
        return len(real) / len(refs)
    return 0.0
