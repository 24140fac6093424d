"""Hosts. The server has no tool that contains one, so they are only read."""

from functools import partial

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.toolmap.vendors.falcon import replies, searching
from pytest_soclab.toolmap.vendors.falcon.replies import Document
from pytest_soclab.toolmap.vendors.falcon.tenant import Arguments, Tenant
from pytest_soclab.toolmap.vendors.siem import Names, NotFound, Record, among, equals

FIELDS = ("device_id", "hostname", "local_ip", "status")

_NO_DATA = "last_seen first_seen modified_timestamp platform_name agent_version os_version"
_SORTS = {"hostname": "id", "local_ip": "ip", **dict.fromkeys([*_NO_DATA.split(), "external_ip"])}


def search(arguments: Arguments, tenant: Tenant) -> Document:
    contained = equals("isolated", True)
    names: Names = {
        "device_id": lambda test: tenant.siem.host_guids.test(test),
        "hostname": "host",
        "local_ip": "ip",
        "local_ip.raw": "ip",
        "status": partial(among, meanings={"contained": contained, "normal": tree.Not(contained)}),
    }
    order = searching.order(arguments, _SORTS)
    found = tenant.siem.hosts(
        searching.fql(arguments, names),
        sort=order.keys,
        offset=searching.offset(arguments),
        limit=arguments["limit"],
    )
    shown = [_device(host, tenant) for host in found.records]
    return replies.page(shown, found.total, arguments, order.note, found.note)


def details(arguments: Arguments, tenant: Tenant) -> list[Document]:
    names = dict.fromkeys(name_of(id, tenant) for id in arguments["ids"])
    return [_device(tenant.siem.host(name).record, tenant) for name in names]


def name_of(device_id: str, tenant: Tenant) -> str:
    """An unknown id is taken for a name, so that the gateway sees what the agent asked for."""
    try:
        return tenant.siem.host_guids.name(device_id)
    except NotFound:
        return device_id


def _device(host: Record, tenant: Tenant) -> Document:
    own = replies.own_fields(host)
    fields = {
        "device_id": tenant.siem.host_guids.of(host.id),
        "hostname": host.id,
        "local_ip": own.pop("ip", None),
        "status": "contained" if own.pop("isolated", False) else "normal",
    }
    return own | replies.present(fields)
