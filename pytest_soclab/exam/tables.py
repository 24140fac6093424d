"""The tables of logs that each case has."""

from typing import NamedTuple

from pytest_soclab.formats.telemetry import TableInfo

_NUMBERS = ("src_port", "dst_port", "bytes_out")
_LINKS = {
    "host": ("host",),
    "account": ("account",),
    "key": ("key",),
    "object": ("account", "key", "access"),
}


class Log(NamedTuple):
    """Each row also has an `id` and a `time`."""

    description: str
    columns: str

    @property
    def types(self) -> dict[str, str]:
        own = {name: "BIGINT" if name in _NUMBERS else "VARCHAR" for name in self.columns.split()}
        return {"id": "VARCHAR", "time": "TIMESTAMP", **own}

    @property
    def info(self) -> TableInfo:
        links = {column: kinds for column, kinds in _LINKS.items() if column in self.types}
        return TableInfo(id="id", time="time", description=self.description, links=links)


LOGS = {
    "logons": Log(
        "Each attempt to log on to a host, or to sign in to the VPN, the office suite or the "
        "cloud. One that succeeds opens a session.",
        "session outcome type account key access host process src_ip src_port device country",
    ),
    "processes": Log(
        "Programs that ran on hosts. `opened` is another process whose memory the program read.",
        "session host account name parent command_line signer sha256 opened",
    ),
    "connections": Log(
        "Network connections, as the sensor of the host that made them saw them.",
        "session host process src_ip src_port dst_ip dst_port",
    ),
    "files": Log("What happened to files on hosts.", "session host process action path"),
    "firewall": Log(
        "Traffic through the perimeter. It knows addresses, and no hosts or sessions.",
        "src_ip src_port dst_ip dst_port domain bytes_out",
    ),
    "leases": Log("Which host was given which address.", "host ip"),
    "mail": Log(
        "Mail that was delivered. Mail from inside has the session that sent it.",
        "session sender recipient subject attachment link",
    ),
    "cloud": Log(
        "Calls to the office suite and to the cloud provider.",
        "session account key operation resource bytes_out",
    ),
    "changes": Log(
        "Changes to accounts, keys, access, tickets and messages. `object` is what was changed.",
        "session account action object detail",
    ),
    "sensors": Log("When the sensor of a host went offline, and when it came back.", "host status"),
}
