"""The ordinary days of an organisation, with a long tail of things that are rare and innocent."""

from pytest_soclab.exam import words
from pytest_soclab.exam.logs import Logs, Outsider, Session, stamp
from pytest_soclab.exam.organisation import DAY, DAYS, HOUR, MINUTE, Host, Person

_WORKING_DAY = 10 * HOUR
_KEYS = 14


def write_routine(logs: Logs) -> None:
    organisation, random = logs.organisation, logs.random
    people = {person.account: person for person in organisation.people}
    for person in organisation.people:
        for arrives in person.arrives:
            _working_day(logs, person, arrives)
        if person.host.later_ip != person.host.ip:
            moved = organisation.leases_moved
            logs.add("leases", moved, host=person.host.name, ip=person.host.later_ip)
    for server in (*organisation.web_servers, *organisation.servers):
        _upkeep(logs, server, people[server.owner])
    for owner in random.sample(organisation.people, _KEYS):
        _key_in_use(logs, owner)
    for host in random.sample(organisation.hosts, 25):
        night = (
            organisation.first_day + random.randrange(1, DAYS) * DAY + random.randrange(4 * HOUR)
        )
        logs.add("sensors", night, host=host.name, status="offline")
        logs.add("sensors", night + random.randrange(HOUR), host=host.name, status="online")


def _working_day(logs: Logs, person: Person, arrives: int) -> None:
    organisation, random = logs.organisation, logs.random
    account, host, desk = person.account, person.host, logs.console(person, arrives)

    def moments(count: int) -> list[int]:
        return [arrives + 2 * MINUTE + random.randrange(_WORKING_DAY) for _ in range(count)]

    logs.add("leases", arrives - MINUTE, host=host.name, ip=host.ip)
    logs.rows["logons"].append(
        {"id": desk.logon, "time": stamp(arrives), "session": desk.id, "outcome": "success"}
        | {"type": "console", "account": account, "host": host.name, "process": "winlogon.exe"}
    )
    office = logs.logon(arrives + MINUTE, "office", account, desk)
    phone = Outsider(person.phone, words.outside_address(random))
    for time in moments(1):
        if random.random() < 0.1:
            logs.logon(time - 20, "office", account, phone, fails=True)
        on_the_go = logs.logon(time, "office", account, phone)
        logs.cloud(time + 30, on_the_go, "MailItemsAccessed", account, random.randrange(90_000))
    for time in moments(18):
        name, parent, signer, arguments = random.choice(words.PROGRAMS)
        logs.process(time, desk, name, arguments, parent=parent, signer=signer)
    for time in moments(13):
        site = organisation.sites[int(random.random() ** 3 * len(organisation.sites))]
        logs.browse(time, desk, site, random.randrange(200, 60_000), "msedge.exe")
    for time in moments(9):
        action, path = (
            random.choice(("read", "read", "created", "modified")),
            words.document(random),
        )
        logs.file(time, desk, action, rf"C:\Users\{account}\Documents\{path}", "explorer.exe")
    for time in moments(10):
        call = random.choice(words.OFFICE_CALLS)
        resource = account if call == "MailItemsAccessed" else words.document(random)
        logs.cloud(time, office, call, resource, random.randrange(900_000))
    for time in moments(6):
        _mail(logs, time, person, office)
    for time in moments(2):
        logs.logon(time, "network", account, desk, host=random.choice(organisation.servers))
    for time in moments(1):
        logs.change(time, office, random.choice(words.OWN_CHANGES), account)
    for time in moments(int(random.random() < 0.5)):
        _something_rare(logs, time, desk)


def _mail(logs: Logs, time: int, person: Person, office: Session) -> None:
    organisation, random = logs.organisation, logs.random
    attachment = words.document(random) if random.random() < 0.3 else None
    link = words.domain(random) if random.random() < 0.2 else None
    if random.random() < 0.5:
        logs.mail(time, office, random.choice(organisation.people), attachment, link)
    else:
        logs.mail(time, words.domain(random), person, attachment, link)


def _something_rare(logs: Logs, time: int, desk: Session) -> None:
    """A program that hardly anyone has, which talks to a site that nobody else visits."""
    random = logs.random
    tool, site = words.tool(random), (words.domain(random), words.outside_address(random))
    logs.process(time, desk, tool, signer=random.choice((None, words.firm(random))))
    logs.browse(time + 5, desk, site, random.randrange(200, 9_000_000), tool)


def _upkeep(logs: Logs, server: Host, keeper: Person) -> None:
    """Its keeper has been at a server's desktop, and its sensor checks its memory each day."""
    random = logs.random
    time = keeper.arrives[0] + HOUR + random.randrange(6 * HOUR)
    desk = logs.console(keeper, time)
    session = logs.logon(time, "remote_desktop", keeper.account, desk, host=server)
    logs.process(time + 40, session, "mmc.exe", "services.msc")
    for day in range(DAYS):
        time = logs.organisation.first_day + day * DAY + random.randrange(12 * HOUR)
        scan = logs.logon(time, "scheduled", "svc-sensor", host=server, program="taskeng.exe")
        logs.process(time + 2, scan, "sensor.exe", "--scan-memory", opened="lsass.exe")


def _key_in_use(logs: Logs, owner: Person) -> None:
    organisation, random = logs.organisation, logs.random
    key, path = store_key(logs, owner.account, owner.host)
    for arrives in owner.arrives:
        time = arrives + HOUR + random.randrange(7 * HOUR)
        desk = logs.console(owner, time)
        logs.file(time - 1, desk, "read", path, "cloudctl.exe")
        session = logs.logon(time, "cloud", None, desk, key=key)
        for second in range(1, 12):
            call, bucket = random.choice(words.CLOUD_CALLS), random.choice(organisation.buckets)
            logs.cloud(time + second, session, call, bucket, random.randrange(9_000_000))


def store_key(logs: Logs, owner: str, host: Host) -> tuple[str, str]:
    """Make a cloud key that lies in a file on a host. Gives its id and the file's path."""
    path = rf"C:\ProgramData\{words.firm(logs.random)}\credentials"
    return logs.make("key", "key", owner=owner, stored_on=host.name, path=path), path
