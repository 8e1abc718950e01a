"""An experiment's methods, each with every combination of the swept values that reach it."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from itertools import count, product
from pickle import PicklingError
from typing import Any, Self

import cloudpickle
import pandas as pd

from dataset.errors import InputError
from recsys.core.parameters import check_keys, keys_of, with_values
from recsys.core.recommender import Recommender
from recsys.evaluation.experiment import METHODS, Method, is_built_in
from recsys.evaluation.one_model import ONE_MODEL, OneModel
from recsys.evaluation.summary import is_contender
from shelfbridge.api.methods import MethodLike, named_method
from shelfbridge.output.experiment.folder import plain_parameters

Methods = MethodLike | Iterable[MethodLike] | Mapping[str, MethodLike] | None


@dataclass(frozen=True)
class Settings:
    methods: dict[str, Method]
    """By label: the method's name and, if it is there more than once, the values that differ."""
    swept: pd.DataFrame
    """By label and name: a column for each swept key, empty for a method without it."""

    @classmethod
    def of(
        cls,
        given: Methods,
        parameters: Mapping[str, object],
        sweep: Mapping[str, Iterable[object]],
    ) -> Self:
        if any(key.rpartition(".")[2] == "seed" for key in [*parameters, *sweep]):
            raise InputError("an experiment sets each method's seed itself; use --seed")
        for key in sorted(parameters.keys() & sweep.keys()):
            raise InputError(f"{key} is both set and swept")
        named = _named(given)
        check_keys(named, [*parameters, *sweep])
        grid = {key: _values(key, values) for key, values in sweep.items()}
        settings = [
            (name, with_values(name, method, {**parameters, **point}))
            for name, method in named
            for point in _points({key: grid[key] for key in grid if key in keys_of(name, method)})
        ]
        methods: dict[str, Method] = {}
        swept = {}
        for name, method in settings:
            label = _label(name, method, [other for alike, other in settings if alike == name])
            if not is_built_in(method):
                _check_portable(name, method)
                numbered = (f"{label} #{n}" if n > 1 else label for n in count(1))
                label = next(free for free in numbered if free not in methods)
            methods[label] = method
            values, fields = plain_parameters(method), keys_of(name, method)
            swept[label, name] = [values[fields[key]] if key in fields else None for key in grid]
        index = pd.MultiIndex.from_tuples(swept, names=["method", "name"])
        table = pd.DataFrame(list(swept.values()), index, list(grid)).convert_dtypes()
        return cls(methods, table.astype(dict.fromkeys(table.columns[table.dtypes == "O"], "str")))

    def with_swept_values(self, table: pd.DataFrame) -> pd.DataFrame:
        """A user's parameter may share its name with a column of the table, as `precision`."""
        values = self.swept.rename(columns=lambda key: f"{key}_parameter" if key in table else key)
        return table.join(values.droplevel("name"), on="method")


def _named(given: Methods) -> list[tuple[str, Method]]:
    given = () if given is None else given
    if isinstance(given, Mapping) and given:
        named = [(str(name), named_method(METHODS, method)[1]) for name, method in given.items()]
        if any(is_contender(name) == isinstance(method, OneModel) for name, method in named):
            raise InputError(f"{ONE_MODEL} sees the lost links, so it alone has that label")
        return named
    # A name and a recommender can be iterated too.
    if isinstance(given, str | Recommender) or not isinstance(given, Iterable):
        return [named_method(METHODS, given)]
    return [named_method(METHODS, method) for method in list(given) or METHODS]


def _values(key: str, values: object) -> list[object]:
    if isinstance(values, str):
        values = [value.strip() for value in values.split(",") if value.strip()]
    if not isinstance(values, Iterable) or not (listed := list(values)):
        raise InputError(f"give a list of values to sweep for {key}")
    return listed


def _points(grid: Mapping[str, list[object]]) -> list[dict[str, Any]]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def _label(name: str, method: Method, namesakes: list[Method]) -> str:
    others = list(map(plain_parameters, namesakes))
    differing = [
        f"{field}={value}"
        for field, value in plain_parameters(method).items()
        if any(other.get(field) != value for other in others)
    ]
    return f"{name} ({', '.join(differing)})" if differing else name


def _check_portable(name: str, method: Method) -> None:
    """Even on one core, so that a method does not first fail on a cluster."""
    try:
        cloudpickle.dumps(deepcopy(method))
    except (TypeError, PicklingError) as error:
        raise InputError(
            f"{name} cannot be copied for each trial ({error}); open that inside its score method"
        ) from error
