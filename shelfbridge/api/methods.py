"""What a caller gives as a method, be it a name or an object of their own, as a recommender."""

import sys
from collections.abc import Mapping
from pathlib import Path

import cloudpickle

from dataset.errors import InputError
from recsys.core.parameters import Parameters, by_name, check_keys, with_values
from recsys.core.recommender import Recommender
from recsys.methods import RECOMMENDERS
from recsys.methods.custom import Custom, Scorer

__all__ = ["MethodLike", "Scorer", "named_method", "recommender_of"]

MethodLike = str | Scorer | Recommender


def recommender_of(
    method: MethodLike, seed: int, parameters: Mapping[str, object] | None
) -> tuple[str, Recommender]:
    """The method's name, and the method with its seed and parameters set."""
    named, values = named_method(RECOMMENDERS, method), {"seed": seed, **(parameters or {})}
    check_keys([named], values)
    return named[0], with_values(*named, values)


def named_method[Method: Parameters](
    registry: Mapping[str, type[Method]], method: MethodLike
) -> tuple[str, Method | Recommender]:
    if isinstance(method, str):
        return method, by_name(registry, method)
    if isinstance(method, type):
        raise InputError(f"{method.__name__} is a class; give an instance, {method.__name__}()")
    name = type(method).__name__
    if not isinstance(method, Recommender) and not callable(getattr(method, "score", None)):
        raise InputError(f"a method is a name or has score(left, right), which {name} lacks")
    if type(method) not in registry.values():
        _send_by_value(type(method))
    return name, method if isinstance(method, Recommender) else Custom(scorer=method)


def _send_by_value(kind: type) -> None:
    """Have the class's code go with each task, as a notebook's does, unless it is installed.

    A worker may lack the user's file, or have imported it before the last edit.
    """
    module = sys.modules.get(kind.__module__)
    file = getattr(module, "__file__", None)
    if file and not {"site-packages", "dist-packages"} & set(Path(file).parts):
        cloudpickle.register_pickle_by_value(module)
