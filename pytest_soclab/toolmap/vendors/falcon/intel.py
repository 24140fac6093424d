"""Intelligence on indicators. The lab answers for one value at a time, and has no feed to list."""

import ipaddress
import re
from contextlib import suppress

from pytest_soclab.toolmap.vendors.falcon import replies, searching
from pytest_soclab.toolmap.vendors.falcon.replies import Document, Missing
from pytest_soclab.toolmap.vendors.falcon.tenant import Arguments, Tenant
from pytest_soclab.toolmap.vendors.siem import Record

FIELDS = ("id", "indicator", "type", "malicious_confidence", "deleted")

_CONFIDENCE = {"malicious": "high", "suspicious": "medium"}
_HASHES = {32: "hash_md5", 40: "hash_sha1", 64: "hash_sha256"}
_UNDATED = ("published_date", "last_updated", "_marker")


def search(arguments: Arguments, tenant: Tenant) -> Document:
    where = searching.fql(arguments, {})
    values = (arguments["q"] or "").split() or searching.named_values(where, "indicator")
    if not values:
        raise Missing("There is no feed to list. Name a whole value, in q or as indicator:'VALUE'.")
    answers = {value: tenant.siem.indicator(value) for value in values}
    known = [_indicator(value, record) for value, record in answers.items() if _is_known(record)]
    found = searching.after_step(known, where, FIELDS)
    return searching.page_of(found, arguments, (*FIELDS, *_UNDATED))


def kind_of(value: str) -> str:
    with suppress(ValueError):
        ipaddress.ip_network(value, strict=False)
        return "ip_address_block" if "/" in value else "ip_address"
    if re.fullmatch("[0-9a-fA-F]+", value) and len(value) in _HASHES:
        return _HASHES[len(value)]
    return "url" if "/" in value else "email_address" if "@" in value else "domain"


def _is_known(record: Record) -> bool:
    """The lab answers for any value. Of one that it has never seen, it gives only the defaults."""
    own = replies.own_fields(record, "blocked", "block_hours")
    return own not in ({}, {"reputation": "unknown"})


def _indicator(value: str, record: Record) -> Document:
    return replies.own_fields(record) | {
        "id": f"{kind_of(value)}_{record.id}",
        "indicator": value,
        "type": kind_of(value),
        "malicious_confidence": _CONFIDENCE.get(
            str(record.original.get("reputation")), "unverified"
        ),
        "deleted": False,
    }
