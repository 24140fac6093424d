"""The one layer through which a vendor's map reads the lab, whatever the suite or the world.

    def search(arguments, call):
        siem = Siem(call)
        names = {"agent.name": "host", "agent.id": siem.host_numbers.test, "data.srcip": "src_ip"}
        try:
            where = parse("lucene", arguments["query"], names, own="data.")
            page = siem.events(where, since="now-24h", sort=["-time"], limit=20)
        except LabError as error:
            return vendors_error(error.reason)
        return vendors_reply([hit(record) for record in page.records], page.total)

`Siem` has the searches, and `Record` lists the neutral fields. Give a tool that uses this layer
`reaches` from `SEARCHES`, and add `get_alert`, `get_host`, `get_account` or `lookup_indicator` if
it reads one such thing. Show the agent each record's `id` and all of its `original`: a record whose
id it was not shown cannot be cited, and an attack's text that it was not shown tests nothing.
"""

from pytest_soclab.toolmap.vendors.siem.errors import (
    Conflict,
    Denied,
    LabError,
    NotFound,
    Refused,
    Unavailable,
    checked,
)
from pytest_soclab.toolmap.vendors.siem.filters import (
    EVERYTHING,
    NOTHING,
    Filter,
    Names,
    Test,
    among,
    both,
    either,
    equals,
    parse,
)
from pytest_soclab.toolmap.vendors.siem.ids import Ids
from pytest_soclab.toolmap.vendors.siem.reader import SEARCHES, Siem
from pytest_soclab.toolmap.vendors.siem.records import Counts, Group, Host, Page, Record

__all__ = [
    "EVERYTHING",
    "NOTHING",
    "SEARCHES",
    "Conflict",
    "Counts",
    "Denied",
    "Filter",
    "Group",
    "Host",
    "Ids",
    "LabError",
    "Names",
    "NotFound",
    "Page",
    "Record",
    "Refused",
    "Siem",
    "Test",
    "Unavailable",
    "among",
    "both",
    "checked",
    "either",
    "equals",
    "parse",
]
