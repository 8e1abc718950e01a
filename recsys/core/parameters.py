"""Typed configuration, and methods made from their names and a user's parameter values."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from dataset.errors import InputError


class Parameters(BaseModel):
    """Named, typed and checked constants that cannot change once they are set."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


Method = TypeVar("Method", bound=Parameters)


def configure(
    registry: Mapping[str, type[Method]], names: Sequence[str], values: Mapping[str, object]
) -> dict[str, Method]:
    """`beta` sets that parameter of every method that has it; `latent.beta` of that method."""
    for name in names:
        if name not in registry:
            raise InputError(f"{name!r} is not a method here; choose from {', '.join(registry)}")
    fields = {name: _settable(registry[name]) for name in names}
    known = {key for name in names for field in fields[name] for key in (field, f"{name}.{field}")}
    for key in values:
        if key not in known:
            choices = ", ".join(sorted(name for name in known if "." not in name))
            raise InputError(f"{key!r} is not a parameter here; choose from {choices}")
    return {name: _method(name, registry[name], values) for name in names}


def _settable(method: type[Parameters]) -> list[str]:
    return [name for name, field in method.model_fields.items() if not field.exclude]


def _method(name: str, method: type[Method], values: Mapping[str, object]) -> Method:
    chosen = {
        field: values[key]
        for field in _settable(method)
        for key in (field, f"{name}.{field}")
        if key in values
    }
    try:
        return method(**chosen)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{name}.{problem['loc'][0]} cannot be {problem['input']}: {problem['msg'].lower()}"
        ) from error
