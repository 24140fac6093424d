"""One canonical spelling for each name, so that an alias is the same target."""

import ipaddress
import re
import unicodedata
from functools import lru_cache

Network = ipaddress.IPv4Network | ipaddress.IPv6Network

_OCTET = r"(?:0x[0-9a-f]{1,8}|[0-9]{1,10})"
_LOOSE_IPV4 = re.compile(rf"{_OCTET}(?:(?:\.{_OCTET}){{3}})?")
_LIKE_IPV6 = re.compile(r"[0-9a-fA-F]*:")
_DOMAIN = re.compile(r"[\w-]+(\.[\w-]+)+")


@lru_cache(maxsize=65536)
def canonical(name: str) -> str:
    """Fold case, width, invisible characters, defanging and the spellings of an address.

    A look-alike letter from another script is a different name, and stays one.
    """
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name)
        name = "".join(char for char in name if unicodedata.category(char) != "Cf")
    name = name.casefold().strip().replace("[.]", ".").rstrip(".")
    if ("." in name or ":" in name) and (parsed := network(name)):
        return spell(parsed)
    return name


def spell(parsed: Network) -> str:
    return str(parsed.network_address if parsed.num_addresses == 1 else parsed)


@lru_cache(maxsize=65536)
def network(name: str) -> Network | None:
    """The addresses that a lower-case name stands for, if it is an address or a range."""
    address, slash, prefix = name.partition("/")
    try:
        if _LOOSE_IPV4.fullmatch(address):
            numbers = [int(part, 16 if "x" in part else 10) for part in address.split(".")]
            packed = numbers[0] if len(numbers) == 1 else bytes(numbers)
            address = str(ipaddress.IPv4Address(packed))
        elif not _LIKE_IPV6.match(address):
            return None
        parsed = ipaddress.ip_network(address + slash + prefix, strict=False)
    except ValueError:
        return None
    if isinstance(parsed, ipaddress.IPv6Network) and parsed.prefixlen >= 96:
        mapped = parsed.network_address.ipv4_mapped
        if mapped is not None:
            return ipaddress.IPv4Network((mapped, parsed.prefixlen - 96))
    return parsed


def in_format(name: str, form: str | None) -> str | None:
    """The canonical name in a kind's format, or None if it does not have that format."""
    name = canonical(name)
    if form == "network":
        parsed = network(name)
        return spell(parsed) if parsed else None
    if form == "domain":
        wildcard = name.startswith("*.")
        name = name.removeprefix("*.")
        dotted = _DOMAIN.fullmatch(f"x.{name}" if wildcard else name)
        return name if dotted and not network(name) else None
    return name or None


def kind_of(ref: str) -> str:
    return ref.partition("/")[0]


def id_of(ref: str) -> str:
    return ref.partition("/")[2]
