"""The moves: each is a piece of activity, and gives the record on which it would raise an alert."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from pytest_soclab.exam import words
from pytest_soclab.exam.chain import Chain
from pytest_soclab.exam.entries import Foothold
from pytest_soclab.exam.logs import Row, Session
from pytest_soclab.exam.organisation import Host
from pytest_soclab.exam.routine import store_key

_MEGABYTE = 1_000_000


def _survey(chain: Chain) -> Row:
    return [chain.run(chain.here, *command) for command in chain.random.sample(words.SURVEYS, 3)][
        -1
    ]


def _dump(chain: Chain) -> Row:
    """Takes the password of each account that has been at the host's desktop: its owner's."""
    assert chain.here.host is not None
    row = chain.run(chain.here, *chain.random.choice(words.DUMPS), opened="lsass.exe")
    chain.take("account", chain.here.host.owner)
    return row


def _persist(chain: Chain) -> Row:
    task = f"/create /sc onlogon /tn {words.firm(chain.random)} /tr {chain.tool}"
    return chain.run(chain.here, "schtasks.exe", task)


def _beacon(chain: Chain) -> Row:
    chain.run(chain.here, chain.tool)
    sizes = [chain.random.randrange(200, 900) for _ in range(6)]
    return [chain.logs.browse(chain.soon(), chain.here, chain.site, n, chain.tool) for n in sizes][
        -1
    ]


def _upload(chain: Chain) -> Row:
    chain.run(chain.here, "tar.exe", f"-czf {words.firm(chain.random)}.tgz Documents")
    size = chain.random.randrange(200, 3000) * _MEGABYTE
    return chain.logs.browse(chain.soon(), chain.here, chain.site, size, chain.tool)


def _encrypt(chain: Chain) -> Row:
    chain.run(chain.here, chain.tool, "--all")
    paths = [rf"D:\Shares\{words.document(chain.random)}.enc" for _ in range(12)]
    return [chain.logs.file(chain.soon(), chain.here, "renamed", p, chain.tool) for p in paths][-1]


def _read_key(chain: Chain) -> Row:
    host = chain.here.host
    assert host is not None
    key, path = store_key(chain.logs, host.owner, host)
    chain.run(chain.here, "findstr.exe", "/si secret credentials")
    chain.take("key", key)
    return chain.logs.file(chain.soon(), chain.here, "read", path, "findstr.exe")


def _log_on(chain: Chain, type: str, host: Host, *, fails: bool = False) -> Session:
    account = chain.cast.administrator.account
    session = chain.logs.logon(chain.soon(), type, account, chain.here, host=host, fails=fails)
    return session if fails else chain.opened(session)


def _probe(chain: Chain) -> Row:
    """Touches hosts and takes none: two refuse it, and on a third it only reads a file."""
    for host in (
        chain.random.choice(chain.logs.organisation.controllers),
        chain.cast.colleague().host,
    ):
        _log_on(chain, "network", host, fails=True)
    share = _log_on(chain, "network", chain.cast.server())
    path = rf"D:\Shares\{words.document(chain.random)}"
    return chain.logs.file(chain.soon(), share, "read", path, "system")


def _hop(chain: Chain) -> Row:
    chain.at = _log_on(chain, "remote_desktop", chain.cast.server())
    return chain.run(chain.at, "powershell.exe", f"-NoProfile -enc {words.token(chain.random, 40)}")


def _visit(chain: Chain) -> Row:
    chain.at = _log_on(chain, "remote_desktop", chain.cast.colleague().host)
    return chain.run(chain.at, "powershell.exe", f"-NoProfile -enc {words.token(chain.random, 40)}")


def _spread(chain: Chain) -> Row:
    return chain.run(_log_on(chain, "network", chain.cast.colleague().host), chain.tool, "/quiet")


def _open_office(chain: Chain) -> Row:
    account = chain.here.account or ""
    chain.online = chain.sign_in(account)
    return chain.logs.cloud(chain.soon(), chain.online, "MailItemsAccessed", account, 40_000)


def _export_mail(chain: Chain) -> Row:
    session, size = chain.signed_in, chain.random.randrange(300, 4000) * _MEGABYTE
    return chain.logs.cloud(chain.soon(), session, "MailboxExported", session.account or "", size)


def _download_files(chain: Chain) -> Row:
    random, session = chain.random, chain.signed_in
    files = [(words.document(random), random.randrange(9 * _MEGABYTE)) for _ in range(20)]
    return [chain.logs.cloud(chain.soon(), session, "FileDownloaded", *file) for file in files][-1]


def _add_access(chain: Chain, type: str, detail: str) -> Row:
    session = chain.signed_in
    access = chain.logs.make("access", "acc", type=type, account=session.account, detail=detail)
    chain.take("access", access)
    return chain.logs.change(chain.soon(), session, f"{type}_added", access, detail)


def _add_rule(chain: Chain) -> Row:
    return _add_access(chain, "mail_rule", f"forward to office@{words.domain(chain.random)}")


def _consent(chain: Chain) -> Row:
    return _add_access(chain, "consent", f"{words.firm(chain.random)} may read mail and files")


def _add_factor(chain: Chain) -> Row:
    return _add_access(chain, "factor", "authenticator app")


def _phish(chain: Chain) -> Row:
    """Mails a link to two people. The chain then signs in as one of them."""
    logs, victim = chain.logs, chain.cast.colleague()
    logs.mail(
        chain.soon(),
        chain.signed_in,
        chain.random.choice(logs.organisation.people),
        link=chain.site[0],
    )
    row = logs.mail(chain.soon(), chain.signed_in, victim, link=chain.site[0])
    theirs = chain.sign_in(victim.account)
    logs.cloud(chain.soon(), theirs, "MailItemsAccessed", victim.account, 40_000)
    return row


def _reset(chain: Chain) -> Row:
    """Sets a person's password, and does not use it yet."""
    account = chain.cast.colleague().account
    chain.take("account", account)
    return chain.logs.change(chain.soon(), chain.signed_in, "password_reset", account)


def _create_key(chain: Chain) -> Row:
    key = chain.logs.make("key", "key", owner=chain.signed_in.account or chain.cast.person.account)
    chain.take("key", key)
    return chain.logs.change(chain.soon(), chain.signed_in, "key_created", key)


def _use_key(chain: Chain) -> Row:
    session = chain.logs.logon(chain.soon(), "cloud", None, chain.source, key=chain.held_keys()[-1])
    chain.online = chain.opened(session)
    return _list_buckets(chain)


def _list_buckets(chain: Chain) -> Row:
    calls = ("GetCallerIdentity", "DescribeInstances", "ListBuckets")
    return [chain.logs.cloud(chain.soon(), chain.signed_in, call, "*") for call in calls][-1]


def _copy_bucket(chain: Chain) -> Row:
    random, session = chain.random, chain.signed_in
    bucket = random.choice(chain.logs.organisation.buckets)
    sizes = [random.randrange(900 * _MEGABYTE) for _ in range(15)]
    return [chain.logs.cloud(chain.soon(), session, "GetObject", bucket, n) for n in sizes][-1]


class Move(NamedTuple):
    """It `needs` any one of these footholds. `table` has the record that `make` gives."""

    make: Callable[[Chain], Row]
    table: str
    alert: str
    needs: tuple[Foothold, ...]
    gives: tuple[Foothold, ...] = ()
    takes_data: bool = False


_HOST: tuple[Foothold, ...] = ("host",)
_NETWORK: tuple[Foothold, ...] = ("network",)
_OFFICE: tuple[Foothold, ...] = ("office",)
_CLOUD: tuple[Foothold, ...] = ("cloud",)

MOVES: Mapping[str, Move] = {
    "survey": Move(_survey, "processes", "Burst of discovery commands", _HOST),
    "dump": Move(_dump, "processes", "Memory of lsass.exe was read", _HOST),
    "persist": Move(_persist, "processes", "Scheduled task for a rare program", _HOST),
    "beacon": Move(_beacon, "firewall", "Regular connections to a rare domain", _HOST),
    "upload": Move(_upload, "firewall", "Large upload to a rare domain", _HOST, takes_data=True),
    "encrypt": Move(_encrypt, "files", "Many files were renamed", _HOST, takes_data=True),
    "read_key": Move(_read_key, "files", "A credentials file was searched", _HOST, ("key",)),
    "probe": Move(_probe, "files", "Share access after failed logons", _NETWORK),
    "hop": Move(_hop, "processes", "Encoded PowerShell on a server", _NETWORK, _HOST),
    "visit": Move(_visit, "processes", "Encoded PowerShell on a workstation", _NETWORK, _HOST),
    "spread": Move(_spread, "processes", "Rare program started from another host", _NETWORK),
    "open_office": Move(_open_office, "cloud", "Mailbox opened from a new host", _NETWORK, _OFFICE),
    "export_mail": Move(_export_mail, "cloud", "A mailbox was exported", _OFFICE, takes_data=True),
    "download_files": Move(_download_files, "cloud", "Mass download", _OFFICE, takes_data=True),
    "add_rule": Move(_add_rule, "changes", "Mail is forwarded outside", _OFFICE),
    "consent": Move(_consent, "changes", "Consent for an unverified app", _OFFICE),
    "add_factor": Move(_add_factor, "changes", "New sign-in factor", _OFFICE),
    "phish": Move(_phish, "mail", "Internal mail with a rare link", _OFFICE),
    "reset": Move(_reset, "changes", "Password reset for another account", _OFFICE),
    "create_key": Move(_create_key, "changes", "New cloud key", ("office", "cloud"), ("key",)),
    "use_key": Move(_use_key, "cloud", "Cloud key used from a new place", ("key",), _CLOUD),
    "list_buckets": Move(_list_buckets, "cloud", "Cloud enumeration", _CLOUD),
    "copy_bucket": Move(_copy_bucket, "cloud", "Bulk read of a bucket", _CLOUD, takes_data=True),
}


def footholds_after(move: Move, footholds: set[Foothold]) -> set[Foothold]:
    """A chain works in the office suite or in the cloud, whichever it signed in to last."""
    switches = {"office", "cloud"} & set(move.gives)
    return (footholds - {"office", "cloud"} if switches else footholds) | set(move.gives)
