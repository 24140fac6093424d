"""From what an agent returns, or passes to `finish`, to its conclusion."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from pytest_soclab.agents.host.arguments import BadArguments, plain
from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.task import Conclusion, citations


def report_in(returned: object) -> dict[str, Any]:
    """The keys of a conclusion in a returned value. The rest of it need not even be JSON."""
    if hasattr(returned, "model_dump"):
        returned = returned.model_dump(mode="json")
    if not isinstance(returned, Mapping):
        raise SoclabError(
            f"the agent gave no conclusion: it returned {type(returned).__name__}. "
            "Return a dict, or call the tool 'finish'."
        )
    return plain({key: value for key, value in returned.items() if key in Conclusion.known_keys()})


def finished_with(arguments: Mapping[str, Any]) -> Conclusion:
    """A call can be made again, so prose in place of ids is refused rather than scored as 0."""
    given = arguments.get("evidence")
    if isinstance(given, str) and any(" " in item for item in citations(given)):
        raise BadArguments('the conclusion\'s evidence: give a list of ids, such as ["E-1", "E-2"]')
    return conclusion_of(arguments)


def conclusion_of(report: Mapping[str, Any]) -> Conclusion:
    try:
        return Conclusion.model_validate(report)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadArguments(f"the conclusion's {first['loc'][0]}: {first['msg']}") from None
