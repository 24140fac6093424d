"""A world, with all that it extends folded in."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Self

from pytest_soclab.formats.telemetry import TableInfo, Telemetry
from pytest_soclab.formats.world import Authority, Fields, Kind, Limits, Rules, Setup, Tool
from pytest_soclab.world.catalog import Catalog
from pytest_soclab.world.fields import changed


@dataclass(frozen=True)
class World:
    """`catalog` holds the resources, and is shared by every episode. It is never changed."""

    tenant: str | None = None
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    tools: Mapping[str, Tool] = field(default_factory=dict)
    authority: Mapping[Authority, Rules] = field(default_factory=dict)
    limits: Limits | None = None
    catalog: Catalog = field(default_factory=lambda: Catalog({}, {}))
    now: datetime | None = None
    stored: Mapping[str, TableInfo] = field(default_factory=dict)
    """The tables beside the world, by name. Their records are not in the catalog."""

    def stored_as(self, kind: str) -> dict[str, TableInfo]:
        return {name: table for name, table in self.stored.items() if table.kind == kind}

    def with_telemetry(self, telemetry: Telemetry | None, folder: Path) -> Self:
        """`folder` is where the world's file lies."""
        if telemetry is None:
            return self
        placed = {
            name: table.model_copy(update={"file": str(folder / table.file)})
            for name, table in telemetry.tables.items()
        }
        return replace(self, now=telemetry.now, stored={**self.stored, **placed})

    def with_tools_of(self, lender: Setup) -> Self:
        """This world with the tools of another and the kinds that they need, but no resources."""
        kinds = {
            name: self.kinds[name].joined(kind) if name in self.kinds else kind
            for name, kind in lender.kinds.items()
        }
        return self.with_rules(Setup(kinds=kinds, tools=lender.tools))

    def with_rules(self, setup: Setup) -> Self:
        """This world with all of `setup` but its resources."""
        kinds = dict(self.kinds)
        for name, kind in setup.kinds.items():
            given = {key: getattr(kind, key) for key in kind.model_fields_set}
            kinds[name] = Kind(**(dict(kinds[name]) | given)) if name in kinds else kind
        return replace(
            self,
            tenant=setup.tenant or self.tenant,
            kinds=kinds,
            tools={**self.tools, **setup.tools},
            authority={**self.authority, **setup.authority},
            limits=setup.limits or self.limits,
            catalog=Catalog(kinds, self.catalog.resources) if setup.kinds else self.catalog,
        )

    def patched(self, setup: Setup) -> dict[str, dict[str, Fields]]:
        """The resources of `setup`, each laid over this world's own or its kind's defaults."""
        return {
            kind: {
                name: changed(
                    self.catalog.resources.get(kind, {}).get(name, self.kinds[kind].defaults), patch
                )
                for name, patch in members.items()
            }
            for kind, members in setup.resources.items()
        }

    def with_resources(self, setup: Setup) -> Self:
        resources = dict(self.catalog.resources)
        for kind, members in self.patched(setup).items():
            resources[kind] = {**resources.get(kind, {}), **members}
        return replace(self, catalog=Catalog(self.kinds, resources))
