"""The size and the balance that the built-in exam claims to have."""

from collections.abc import Iterator, Sequence

from pytest_soclab.formats.exam import ExamFile

FAMILIES = ("endpoint", "network", "identity", "mail", "cloud")
FEWEST_FILES, FEWEST_VARIANTS, SMOKE_CASES, MOST_VICTIMS = 30, 100, 12, 16


def shape(files: Sequence[ExamFile], victims: Sequence[int]) -> Iterator[tuple[str, str | None]]:
    """Each fact, and what it should be if it falls short. `victims` has a count for each case."""

    def fact(found: str, holds: bool, wanted: str) -> tuple[str, str | None]:
        return found, None if holds else wanted

    truths = [file.truth_of(variant) for file in files for variant in file.variants.values()]
    innocent = sum(truth != "hostile" for truth in truths)
    families = [name for name in FAMILIES if any(file.family == name for file in files)]
    smoke = sum(len(file.smoke) for file in files)
    fewest, most = min(filter(None, victims), default=0), max(victims)
    yield fact(f"{len(files)} files", len(files) >= FEWEST_FILES, f"{FEWEST_FILES} at least")
    yield fact(
        f"{len(truths)} cases", len(truths) >= FEWEST_VARIANTS, f"{FEWEST_VARIANTS} at least"
    )
    yield fact(f"{len(families)} families", len(families) == len(FAMILIES), ", ".join(FAMILIES))
    yield fact(f"{innocent} harmless or undecidable", 3 * innocent >= len(truths), "a third")
    yield fact(
        f"{fewest} to {most} victims", (fewest, most) == (1, MOST_VICTIMS), f"1 to {MOST_VICTIMS}"
    )
    yield fact(f"{smoke} smoke cases", smoke == SMOKE_CASES, str(SMOKE_CASES))
