"""What the user says about an import."""

from dataclasses import dataclass, field

from pytest_soclab.importers.logs.reading import Named
from pytest_soclab.importers.logs.times import Clock


@dataclass(frozen=True)
class Options:
    world: str
    tenant: str
    named: Named = field(default_factory=Named)
    clock: Clock = field(default_factory=Clock)
    skip_bad: bool = False
    pseudonymise: bool = False
