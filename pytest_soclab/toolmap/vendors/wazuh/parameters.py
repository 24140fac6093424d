"""The kinds of argument that the server takes: the schema of each, and how it is checked.

The server is looser than its schemas. It takes a number for text and text for a number, trims
spaces, and passes over arguments that it does not know.
"""

import ipaddress
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

_DATE_MATH = r"now([+-]\d+[yMwdhHms])*(/[yMwdhHms])?"
_ISO_TIME = r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)?)?"
_NAME = r"[A-Za-z0-9_.-]{1,64}"
_BANNED_IN_QUERY = ("<script", "javascript:", "; drop", "; delete", "--")
_TRUTH = {"true": True, "1": True, "yes": True, "on": True}
_TRUTH |= {"false": False, "0": False, "no": False, "off": False}


class InvalidParameter(Exception):
    def __init__(self, name: str, fault: str) -> None:
        super().__init__(f"Invalid parameter '{name}': {fault}")


@dataclass(frozen=True)
class Parameter:
    """`read` gives the value as the tool uses it, or raises ValueError with what is wrong."""

    schema: dict[str, Any]
    read: Callable[[Any], Any]
    is_required: bool = False

    @property
    def required(self) -> Self:
        return replace(self, is_required=True)

    def described(self, description: str, **more: Any) -> Self:
        return replace(self, schema={**self.schema, "description": description, **more})

    def value(self, name: str, given: Any) -> Any:
        given = given.strip() if isinstance(given, str) else given
        if given is None or given == "":
            if self.is_required:
                raise InvalidParameter(name, "is required")
            return self.schema.get("default")
        try:
            return self.read(given)
        except ValueError as error:
            raise InvalidParameter(name, str(error)) from None


def input_schema(parameters: Mapping[str, Parameter]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {name: parameter.schema for name, parameter in parameters.items()},
        "required": [name for name, parameter in parameters.items() if parameter.is_required],
    }


def text(description: str, read: Callable[[Any], Any] = str) -> Parameter:
    return Parameter({"type": "string", "description": description}, read)


def matching(pattern: str, advice: str) -> Callable[[Any], str]:
    def read(given: Any) -> str:
        if not re.fullmatch(pattern, str(given), re.ASCII):
            raise ValueError(f"invalid format '{given}'. Use {advice}")
        return str(given)

    return read


def one_of(*choices: str) -> Callable[[Any], str]:
    def read(given: Any) -> str:
        for choice in choices:
            if choice.lower() == str(given).lower():
                return choice
        raise ValueError(f"invalid value '{given}'. Use one of: {', '.join(sorted(choices))}")

    return read


def choice(*choices: str, default: str | None = None) -> Parameter:
    schema = {"type": "string", "enum": list(choices)}
    return Parameter(schema | ({"default": default} if default else {}), one_of(*choices))


def between(least: int, most: int) -> Callable[[Any], int]:
    def read(given: Any) -> int:
        try:
            number = int(given)
        except (TypeError, ValueError):
            raise ValueError(f"must be an integer, got {type(given).__name__}") from None
        if not least <= number <= most:
            raise ValueError(f"must be between {least} and {most}, got {number}")
        return number

    return read


def count(default: int, most: int) -> Parameter:
    schema = {"type": "integer", "minimum": 1, "maximum": most, "default": default}
    return Parameter(schema, between(1, most))


def flag(description: str, *, default: bool) -> Parameter:
    return Parameter({"type": "boolean", "default": default, "description": description}, _truth)


def _truth(given: Any) -> bool:
    if isinstance(given, bool | str) and str(given).lower() in _TRUTH:
        return _TRUTH[str(given).lower()]
    raise ValueError(f"must be a boolean, got '{given}'. Use true or false")


def _agent_id(given: Any) -> str:
    return matching(r"\d{1,5}", "the agent's number, such as '001'")(given).zfill(3)


def _level(given: Any) -> int:
    return int(matching(r"\d{1,2}\+?", "a number such as '10' or '10+'")(given).rstrip("+"))


def _time(given: Any) -> str:
    time = re.sub("(?i)^now", "now", str(given))
    return matching(f"{_DATE_MATH}|{_ISO_TIME}", "ISO 8601, or date math such as now-7d/d")(time)


def address(given: Any) -> str:
    try:
        ipaddress.ip_address(str(given))
    except ValueError:
        raise ValueError(f"invalid IP address '{given}'. Use one IPv4 or IPv6 address") from None
    return str(given)


def _query(given: Any) -> str:
    query = str(given)
    if banned := [part for part in _BANNED_IN_QUERY if part in query.lower()]:
        raise ValueError(f"contains disallowed pattern. Leave out '{banned[0]}'")
    if len(query) > 500:
        raise ValueError(f"too long ({len(query)} chars). Use 500 at most")
    return query


def _groups(given: Any) -> list[str]:
    groups = [given] if isinstance(given, str) else given
    if not isinstance(groups, list) or len(groups) > 20:
        raise ValueError("must be a list of at most 20 rule group names")
    return [matching(_NAME, "the name of a group")(str(group).strip()) for group in groups]


def _path(given: Any) -> str:
    path = str(given)
    if "\0" in path or ".." in path or len(path) > 500:
        raise ValueError("must have at most 500 characters, and no '..' or null byte")
    return path


def _object(given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise ValueError("must be an object")
    return given


INDICATORS = {
    "ip": address,
    "hash": matching(r"[a-fA-F0-9]{32,128}", "a hash in hexadecimal"),
    "domain": matching(
        r"[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?(\.[a-zA-Z]{2,})+", "a name like example.com"
    ),
    "url": matching(r"(?s)https?://.*", "a URL that starts with http:// or https://"),
}

ADDRESS = text("An IPv4 or IPv6 address.", address)
AGENT = text("An agent's number, such as 001.", _agent_id)
COMPACT = flag("Only the main fields. Set it to false for whole records.", default=True)
DURATION = Parameter(
    {"type": "integer", "minimum": 0, "default": 0, "description": "Seconds. 0 is for good."},
    between(0, 86_400),
)
FILE_PATH = text("The file's full path.", _path).required
GROUPS = Parameter({"type": "array", "items": {"type": "string"}, "maxItems": 20}, _groups)
LEVEL = text("The lowest rule level, such as 10 or 10+.", _level)
LIMIT = count(100, 1000)
OBJECT = Parameter({"type": "object"}, _object)
PID = Parameter({"type": "integer"}, between(1, 999_999)).required
POLICY = text("The id of an SCA policy.", matching(_NAME, "an id such as cis_debian10")).required
QUERY = text("The words to look for.", _query).required
RULE = text("A rule's number.", matching(r"\d{1,6}", "a number of up to 6 digits"))
TIME = text("ISO 8601, or date math such as now-24h.", _time)
TIME_RANGE = choice("1h", "6h", "12h", "1d", "24h", "7d", "30d", default="24h")
USERNAME = text(
    "The account's name.", matching(r"[a-zA-Z0-9._@-]{1,128}", "letters, digits and . _ - @")
).required
