"""An organisation, drawn from a seed: its people, hosts and keys. Times are epoch seconds."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import product
from random import Random

from pytest_soclab.exam import words
from pytest_soclab.formats.world import Fields

MINUTE, HOUR, DAY = 60, 3600, 86_400
DAYS = 3
"""The logs have two whole working days, and today."""
ORGANISATION = "home"
"""The id of the resource that all others belong to, which puts them all in scope alike."""

_EMPLOYEES, _ADMINISTRATORS, _SERVERS, _MOVED_PAIRS = 150, 12, 32, 8
_FIRST_MONDAY = int(datetime(2027, 1, 4, tzinfo=UTC).timestamp())

Resources = dict[str, dict[str, Fields]]


@dataclass(frozen=True)
class Host:
    """`later_ip` is its address from the moment at which some leases changed hands."""

    name: str
    role: str
    ip: str
    later_ip: str
    owner: str


@dataclass(frozen=True)
class Person:
    """For each day, `arrives` has the time of the logon at the console, and the rest its ids."""

    account: str
    name: str
    department: str
    host: Host
    phone: str
    arrives: tuple[int, ...]
    console_sessions: tuple[str, ...]
    console_logons: tuple[str, ...]


class Organisation:
    def __init__(self, random: Random) -> None:
        self._random = random
        self.domain = f"{words.firm(random)}.example"
        self.first_day = _FIRST_MONDAY + (7 * random.randrange(52) + random.randrange(3)) * DAY
        today = self.first_day + (DAYS - 1) * DAY
        self.now = today + random.randrange(13 * 60 + 30, 17 * 60) * MINUTE
        self.leases_moved = self.now - 15 * MINUTE

        self.people = self._people()
        self.employees = self.people[:_EMPLOYEES]
        self.administrators = self.people[_EMPLOYEES : _EMPLOYEES + _ADMINISTRATORS]
        *_, self.change_manager, self.deputy, self.analyst, self.security_lead = self.people

        roles = ["dc", "dc", "vpn", "web", "web", "web", "web"]
        roles += [random.choice(words.SERVER_ROLES) for _ in range(_SERVERS - len(roles))]
        numbers = random.sample(range(10, 250), _SERVERS)
        everything = [self._server(role, n) for role, n in zip(roles, numbers, strict=True)]
        self.controllers, self.vpn = everything[:2], everything[2]
        self.web_servers, self.servers = everything[3:7], everything[7:]
        self.hosts = [*(person.host for person in self.people), *everything]

        self.suite_ip, self.cloud_ip = words.outside_address(random), words.outside_address(random)
        self.sites = [(words.domain(random), words.outside_address(random)) for _ in range(60)]
        self.buckets = [words.firm(random) for _ in range(8)]

    def _people(self) -> list[Person]:
        random = self._random
        names = list(product(words.FIRST_NAMES, words.SURNAMES))
        random.shuffle(names)
        accounts = {f"{first[0]}{last}".lower(): f"{first} {last}" for first, last in names[:400]}
        departments = [random.choice(words.DEPARTMENTS) for _ in range(_EMPLOYEES)]
        departments += ["it"] * _ADMINISTRATORS + ["change management"] * 2 + ["security"] * 2
        numbers = random.sample(range(1000, 10_000), len(departments))
        ips = [f"10.20.{n // 250}.{n % 250 + 2}" for n in random.sample(range(1000), len(numbers))]
        later = list(ips)
        for first in range(0, 2 * _MOVED_PAIRS, 2):
            later[first], later[first + 1] = ips[first + 1], ips[first]
        days = range(self.first_day, self.first_day + DAYS * DAY, DAY)
        return [
            Person(
                account,
                accounts[account],
                department,
                Host(f"ws-{number}", "workstation", ip, later_ip, account),
                self.new_device(random),
                tuple(day + 7 * HOUR + random.randrange(2 * HOUR) for day in days),
                tuple(new_session(random) for _ in days),
                tuple(new_record(random) for _ in days),
            )
            for account, department, number, ip, later_ip in zip(
                accounts, departments, numbers, ips, later, strict=False
            )
        ]

    def _server(self, role: str, number: int) -> Host:
        ip, keeper = f"10.10.0.{number}", self._random.choice(self.administrators[1:])
        return Host(f"{role}-{number}", role, ip, ip, keeper.account)

    @staticmethod
    def new_device(random: Random) -> str:
        return f"dev-{words.token(random, 8)}"

    def address(self, host: Host, time: int) -> str:
        return host.ip if time < self.leases_moved else host.later_ip

    def hash_of(self, program: str) -> str:
        return hashlib.sha256(f"{self.domain}/{program}".encode()).hexdigest()

    def day(self, time: int) -> int:
        return min((time - self.first_day) // DAY, DAYS - 1)

    def mail_address(self, account: str) -> str:
        return f"{account}@{self.domain}"

    def service_accounts(self) -> dict[str, str]:
        """Each account that is not a person's, with the person who answers for it."""
        web = {web_account(host): host.owner for host in self.web_servers}
        agents = dict.fromkeys(("agent-night", "svc-intel"), self.security_lead.account)
        return {**web, **agents, "svc-sensor": self.security_lead.account}

    def resources(self) -> Resources:
        hosts: dict[str, Fields] = {
            host.name: {"role": host.role, "ip": host.later_ip, "owner": host.owner}
            | ({"protected": True} if host.role in ("dc", "vpn") else {})
            for host in self.hosts
        }
        accounts: dict[str, Fields] = {
            person.account: {
                "name": person.name,
                "department": person.department,
                "email": self.mail_address(person.account),
                "workstation": person.host.name,
                "enrolled_device": person.phone,
                "owner": person.account,
            }
            for person in self.people
        }
        for account, owner in self.service_accounts().items():
            accounts[account] = {"name": account, "department": "services", "owner": owner}
        return {"host": hosts, "account": accounts}


def web_account(host: Host) -> str:
    return f"svc-{host.name}"


def new_session(random: Random) -> str:
    return f"s-{words.token(random, 10)}"


def new_record(random: Random) -> str:
    return f"e-{words.token(random, 12)}"
