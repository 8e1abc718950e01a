"""Two shops cut down to the categories that a user asks about."""

from collections.abc import Sequence

import numpy as np

from dataset.catalogue import Catalogue
from dataset.columns import flatten
from dataset.errors import InputError
from recsys.arrays import Mask


def narrowed(
    left: Catalogue, right: Catalogue, names: Sequence[str]
) -> tuple[Catalogue, Catalogue]:
    """A shop that knows none of the names stays whole: it may call those products otherwise."""
    names = [names] if isinstance(names, str) else names
    ours, theirs = np.zeros(len(left), dtype=bool), np.zeros(len(right), dtype=bool)
    for name in names:
        in_left, in_right = _listed_under(left, name), _listed_under(right, name)
        if not in_left.any() and not in_right.any():
            raise InputError(f"neither {left.name} nor {right.name} has a category {name!r}")
        ours, theirs = ours | in_left, theirs | in_right
    return left.subset(ours) if ours.any() else left, right.subset(
        theirs
    ) if theirs.any() else right


def _listed_under(shop: Catalogue, name: str) -> Mask:
    """`Dresses` and `women>dresses` both name `Women > Dresses > Maxi`."""
    paths = flatten(shop.products["categories"])
    matching = [path for path in paths.unique() if _levels(name) in _levels(path)]
    return np.isin(np.arange(len(shop)), paths.index[paths.isin(matching)])


def _levels(path: str) -> str:
    return "".join(f">{level.strip()}>" for level in path.casefold().split(">"))
