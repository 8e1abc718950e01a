"""The products of the categories that a user asks about."""

from collections.abc import Sequence

import numpy as np

from dataset.catalogue import Catalogue
from dataset.columns import flatten
from dataset.errors import InputError
from recsys.core.arrays import Mask


def in_categories(shops: Sequence[Catalogue], names: Sequence[str]) -> list[Mask]:
    """A shop that knows none of the names stays whole: it may call those products otherwise."""
    wanted = [np.zeros(len(shop), dtype=bool) for shop in shops]
    for name in [names] if isinstance(names, str) else names:
        listed = [_listed_under(shop, name) for shop in shops]
        if not any(map(np.any, listed)):
            raise InputError(f"none of these shops has a category {name!r}")
        wanted = [before | now for before, now in zip(wanted, listed, strict=True)]
    return [mask if mask.any() else ~mask for mask in wanted]


def _listed_under(shop: Catalogue, name: str) -> Mask:
    """`Dresses` and `women>dresses` both name `Women > Dresses > Maxi`."""
    paths = flatten(shop.products["categories"])
    matching = [path for path in paths.unique() if _levels(name) in _levels(path)]
    return np.isin(np.arange(len(shop)), paths.index[paths.isin(matching)])


def _levels(path: str) -> str:
    return "".join(f">{level.strip()}>" for level in path.casefold().split(">"))
