"""Typed configuration, and methods made from their names and a user's parameter values."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from dataset.errors import InputError

_NO_PARAMETERS = "a method has some only if it keeps each constructor argument under its own name"


class Parameters(BaseModel):
    """Named, typed and checked constants that cannot change once they are set."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def settable(self) -> dict[str, Any]:
        """The parameters that a user may set, with their values."""
        return {name: value for name, value in self if not type(self).model_fields[name].exclude}

    def updated(self, values: Mapping[str, object]) -> Self:
        """A copy with these values, which `model_copy` would not check."""
        given = {name: value for name, value in self if name in self.model_fields_set}
        return type(self)(**given | dict(values))


def configure[Method: Parameters](
    registry: Mapping[str, type[Method]], names: Sequence[str], values: Mapping[str, object]
) -> dict[str, Method]:
    """`beta` sets that parameter of every method that has it; `latent.beta` of that method."""
    methods = {name: by_name(registry, name) for name in names}
    check_keys(methods.items(), values)
    return {name: with_values(name, method, values) for name, method in methods.items()}


def by_name[Method: Parameters](registry: Mapping[str, type[Method]], name: str) -> Method:
    if name not in registry:
        raise InputError(f"{name!r} is not a method here; choose from {', '.join(registry)}")
    return registry[name]()


def keys_of(name: str, method: Parameters) -> dict[str, str]:
    """The keys that reach a method, each with its parameter. The later of two wins."""
    return {key: field for field in method.settable() for key in (field, f"{name}.{field}")}


def check_keys(methods: Iterable[tuple[str, Parameters]], keys: Iterable[str]) -> None:
    known = {key: field for named in methods for key, field in keys_of(*named).items()}
    for key in keys:
        if key not in known:
            choices = ", ".join(sorted(set(known.values()) - {"seed"}))
            advice = f"choose from {choices}" if choices else _NO_PARAMETERS
            raise InputError(f"{key!r} is not a parameter here; {advice}")


def with_values[Method: Parameters](
    name: str, method: Method, values: Mapping[str, object]
) -> Method:
    """The method with those of the values that are meant for it."""
    chosen = {field: values[key] for key, field in keys_of(name, method).items() if key in values}
    try:
        return method.updated(chosen)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{name}.{problem['loc'][0]} cannot be {problem['input']}: {problem['msg'].lower()}"
        ) from error
