"""Checks `--soclab-model-option` against a model, since pydantic-ai ignores an unknown key."""

import sys
from collections.abc import Mapping
from typing import Any, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings

from pytest_soclab.errors import SoclabError, unknown

_STRICT = ConfigDict(strict=True, arbitrary_types_allowed=True)


def check_settings(model: Model, settings: Mapping[str, Any]) -> None:
    known, common = _keys(model), get_type_hints(ModelSettings)
    for key, value in settings.items():
        if key not in known:
            raise SoclabError(
                f"{unknown('model option', key, known)} A field that only your server knows goes "
                "in extra_body, as a JSON object."
            )
        if key in model.unsupported_settings and key != "max_retries":
            raise SoclabError(f"the provider {model.system!r} ignores the model option {key!r}")
        kind = dict if key == "extra_body" else common.get(key, Any)
        try:
            TypeAdapter(kind, config=_STRICT).validate_python(value)
        except ValidationError as error:
            cause = error.errors()[0]["msg"]
            raise SoclabError(f"the model option {key} cannot be {value!r}: {cause}") from None


def _keys(model: Model) -> set[str]:
    """pydantic-ai keeps the settings of `SomeModel` beside it, as `SomeModelSettings`."""
    for kind in type(model).__mro__:
        name = f"{kind.__name__.replace('Converse', '')}Settings"
        if settings := getattr(sys.modules[kind.__module__], name, None):
            return set(settings.__annotations__)
    return set(ModelSettings.__annotations__)
