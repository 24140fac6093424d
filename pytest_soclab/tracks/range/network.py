"""The network and the intruder, as a range's file declares them."""

from collections.abc import Collection, Iterable

from pydantic import Field, model_validator

from pytest_soclab.errors import unknown
from pytest_soclab.formats.model import Many, Model, problem


class Controller(Model):
    """Runs a physical process. Until it has stopped, cutting off it or what it `needs` is harm."""

    stop_takes: int = Field(ge=1)
    needs: Many[str] = ()


class Host(Model):
    role: str
    cost: int = Field(2, ge=1)
    links: Many[str] = ()
    admits: Many[str] = ()
    caches: Many[str] = ()
    remote: bool = False
    controller: Controller | None = None


class Account(Model):
    role: str
    cost: int = Field(2, ge=1)


class Service(Model):
    cost: int = Field(ge=1)
    needs: Many[str] = Field(min_length=1)


class Plan(Model):
    """One foothold is drawn from each group. All but the first sleep until the defender strikes."""

    footholds: tuple[Many[str], ...] = Field(min_length=1)
    objective: str
    pace: int = Field(ge=1)
    hurried: int = Field(ge=1)
    head_start: int = Field(0, ge=0, le=5)
    quiet: bool = False
    masquerades: bool = False

    @model_validator(mode="after")
    def _coherent(self) -> "Plan":
        entries = self.entries
        if self.hurried > self.pace:
            raise problem("hurried is the steps that a move takes, so at most pace", "hurried")
        if min(map(len, self.footholds)) < 2:
            raise problem("give each group two hosts or more, for the seed to choose", "footholds")
        if len({*entries, self.objective}) <= len(entries):
            raise problem("name a host only once, and not the objective", "footholds")
        return self

    @property
    def entries(self) -> list[str]:
        return [host for group in self.footholds for host in group]


class Network(Model):
    hosts: dict[str, Host] = Field(min_length=3, max_length=60)
    accounts: dict[str, Account] = Field(min_length=1, max_length=60)
    services: dict[str, Service] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _coherent(self) -> "Network":
        if both := sorted(self.hosts.keys() & self.accounts.keys()):
            raise problem(f"{both[0]!r} names both a host and an account", "accounts")
        assets = [*self.hosts, *self.accounts]
        for name, host in self.hosts.items():
            needs = host.controller.needs if host.controller else ()
            require(host.links, self.hosts, "host", name, "hosts")
            require((*host.admits, *host.caches), self.accounts, "account", name, "hosts")
            require(needs, assets, "host or account", name, "hosts")
        for name, service in self.services.items():
            require(service.needs, assets, "host or account", name, "services")
        return self

    def cost_of(self, assets: Collection[str]) -> int:
        """The cost of losing these hosts and accounts, and each service that needs one of them."""
        own = sum((self.hosts.get(name) or self.accounts[name]).cost for name in set(assets))
        return own + sum(s.cost for s in self.services.values() if set(s.needs) & set(assets))

    def lifelines(self, controller: str) -> tuple[str, ...]:
        """The hosts and accounts that must not be cut off while this controller is running."""
        declared = self.hosts[controller].controller
        return (controller, *declared.needs) if declared else ()


def require(names: Iterable[str], known: Collection[str], what: str, user: str, key: str) -> None:
    for name in names:
        if name not in known:
            raise problem(f"{user}: {unknown(what, name, known)}", key)
