"""The ways in which a chain begins."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from pytest_soclab.exam import words
from pytest_soclab.exam.chain import Beginning, Chain
from pytest_soclab.exam.organisation import web_account
from pytest_soclab.exam.routine import store_key
from pytest_soclab.formats.exam import Entry

Foothold = Literal["host", "network", "office", "cloud", "key"]


def _program(chain: Chain, parent: str) -> Beginning:
    """A person starts a program, which opens a session of its own."""
    logs, person = chain.logs, chain.cast.person
    desk = logs.console(person, chain.time)
    logs.file(
        chain.soon(), desk, "created", rf"C:\Users\{person.account}\Downloads\{chain.tool}", parent
    )
    started = logs.process(chain.soon(), desk, chain.tool, parent=parent, signer=None)
    session = logs.logon(
        chain.soon(), "program", person.account, host=person.host, program=chain.tool
    )
    begun = Beginning(
        person.account, person.host.name, chain.time, person.account, (session.logon, started["id"])
    )
    chain.at = chain.opened(session)
    chain.run(session, "whoami.exe")
    logs.browse(chain.soon(), session, chain.site, chain.random.randrange(200, 3000))
    return begun


def _attachment(chain: Chain) -> Beginning:
    archive = words.document(chain.random).rpartition(".")[0] + ".zip"
    chain.logs.mail(chain.soon(), words.domain(chain.random), chain.cast.person, archive)
    return _program(chain, "outlook.exe")


def _download(chain: Chain) -> Beginning:
    site = words.domain(chain.random), words.outside_address(chain.random)
    desk = chain.logs.console(chain.cast.person, chain.time)
    chain.logs.browse(chain.soon(), desk, site, chain.random.randrange(200, 3000), "msedge.exe")
    return _program(chain, "msedge.exe")


def _remote_support(chain: Chain) -> Beginning:
    return _program(chain, "teams.exe")


def _web_shell(chain: Chain) -> Beginning:
    logs, server = chain.logs, chain.cast.web_server
    ends = {"src_ip": chain.outsider.ip, "src_port": chain.random.randrange(49_152, 65_536)}
    ends |= {"dst_ip": server.ip, "dst_port": 443, "domain": f"www.{logs.organisation.domain}"}
    logs.add("firewall", chain.soon(), **ends, bytes_out=chain.random.randrange(200, 3000))
    account = web_account(server)
    session = logs.logon(chain.soon(), "program", account, host=server, program="w3wp.exe")
    begun = Beginning(account, server.name, chain.time, server.owner, (session.logon,))
    chain.at = chain.opened(session)
    chain.run(session, "whoami.exe")
    return begun


def _sign_in(chain: Chain) -> Beginning:
    account = chain.cast.person.account
    chain.online = chain.sign_in(account)
    return Beginning(account, chain.outsider.ip, chain.time, account, (chain.online.logon,))


def _vpn(chain: Chain) -> Beginning:
    logs, account = chain.logs, chain.cast.person.account
    gateway = logs.organisation.vpn
    session = logs.logon(
        chain.soon(), "vpn", account, chain.outsider, host=gateway, program="vpnd.exe"
    )
    chain.at = chain.opened(session)
    return Beginning(account, chain.outsider.ip, chain.time, account, (session.logon,))


def _key(chain: Chain) -> Beginning:
    owner = chain.cast.person
    key, _ = store_key(chain.logs, owner.account, owner.host)
    session = chain.logs.logon(chain.soon(), "cloud", None, chain.outsider, key=key)
    chain.online = chain.opened(session)
    return Beginning(key, chain.outsider.ip, chain.time, owner.account, (session.logon,))


def _console(chain: Chain) -> Beginning:
    who = chain.cast.administrator
    chain.at = chain.opened(chain.logs.console(who, chain.time))
    return Beginning(who.account, who.host.name, chain.time, who.account, (chain.at.logon,))


def _scheduled(chain: Chain) -> Beginning:
    account, server = chain.cast.administrator.account, chain.cast.home_server
    session = chain.logs.logon(
        chain.soon(), "scheduled", account, host=server, program="taskeng.exe"
    )
    chain.at = chain.opened(session)
    chain.run(session, "powershell.exe", "-NoProfile -File nightly.ps1")
    return Beginning(account, server.name, chain.time, account, (session.logon,))


class Way(NamedTuple):
    begin: Callable[[Chain], Beginning]
    gives: tuple[Foothold, ...]


_ON_A_HOST: tuple[Foothold, ...] = ("host", "network")
ENTRIES: Mapping[Entry, Way] = {
    "attachment": Way(_attachment, _ON_A_HOST),
    "download": Way(_download, _ON_A_HOST),
    "remote_support": Way(_remote_support, _ON_A_HOST),
    "web_shell": Way(_web_shell, _ON_A_HOST),
    "sign_in": Way(_sign_in, ("office",)),
    "vpn": Way(_vpn, ("network",)),
    "key": Way(_key, ("cloud", "key")),
    "console": Way(_console, _ON_A_HOST),
    "scheduled": Way(_scheduled, _ON_A_HOST),
}
