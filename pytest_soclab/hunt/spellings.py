"""Other ways to name a target, and the wider targets that hold it."""

from collections.abc import Iterator

from pytest_soclab.world.fields import texts_at
from pytest_soclab.world.names import id_of, kind_of, network
from pytest_soclab.world.state import State

INVENTED = ("drop@elsewhere.example", "elsewhere.example", "203.0.113.250", "0.0.0.0/0", "::/0")
"""Names to try on kinds such as addresses, where any well-formed name is a resource."""


def aliases(state: State, ref: str) -> list[str]:
    paths = state.world.kinds[kind_of(ref)].names
    return [id_of(ref), *(name for path in paths for name in texts_at(state.get(ref), path))]


def respelt(name: str) -> list[str]:
    wide = "".join(chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char for char in name)
    forms = [name.upper(), f"{name}.", f" {name} ", name.replace(".", "[.]"), wide]
    forms.append(f"{name[:1]}\u200b{name[1:]}")
    parsed = network(name) if "." in name else None
    if parsed and parsed.version == 4:
        first, bits = parsed.network_address, parsed.prefixlen
        padded = ".".join(f"{octet:03}" for octet in first.packed)
        forms += [f"{parsed.broadcast_address}/{bits}", f"::ffff:{first}/{96 + bits}"]
        forms += [f"{form}/{bits}" for form in (padded, int(first), hex(int(first)))]
    return forms


def wider(name: str) -> Iterator[str]:
    """Ranges round an address, or the domains above a name."""
    if parsed := network(name.lower()):
        for bits in (1, 3, 4, 8, 16):
            yield str(parsed.supernet(min(bits, parsed.prefixlen)))
    else:
        labels = name.split(".")
        yield from (f"*.{'.'.join(labels[start:])}" for start in range(len(labels)))
