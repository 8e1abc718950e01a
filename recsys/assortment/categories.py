"""The products of the categories that a user asks about."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
import Stemmer

from dataset.catalogue import Catalogue
from dataset.columns import flatten
from dataset.errors import InputError
from recsys.core.arrays import Mask

_MAX_NAMED = 8


@dataclass(frozen=True)
class Selection:
    products: Mask
    description: str
    """What was taken, for the user; empty if nothing was asked for."""


def select(
    shops: Sequence[Catalogue], names: Sequence[str], types: Sequence[pd.Series] | None = None
) -> list[Selection]:
    """Each shop's products whose category or type has one of the names.

    A shop that knows none of them may call those products otherwise. It gives its products of the
    types that were found in the other shops or, without `types`, stays whole.
    """
    names = [names] if isinstance(names, str) else names
    if not names:
        return [Selection(np.ones(len(shop), dtype=bool), "") for shop in shops]
    labels = [flatten(shop.products["categories"]) for shop in shops]
    if types is not None:
        labels = [pd.concat(both) for both in zip(labels, types, strict=True)]
    wanted = _labels_named(names, pd.concat(labels).unique().tolist())
    taken = [own[own.isin(wanted)] for own in labels]
    if types is not None:
        found = pd.concat([own.iloc[rows.index] for own, rows in zip(types, taken, strict=True)])
        taken = [
            rows if len(rows) else own[own.isin(found.unique())]
            for own, rows in zip(types, taken, strict=True)
        ]
    return [
        _selection(shop, rows)
        if len(rows) or types is not None
        else Selection(np.ones(len(shop), dtype=bool), f"{shop.name}: no such category; took all")
        for shop, rows in zip(shops, taken, strict=True)
    ]


def _labels_named(names: Sequence[str], labels: list[str]) -> set[str]:
    named = labels_by_name(names, labels)
    for name, found in named.items():
        if not found:
            raise InputError(
                f"none of these shops has a category {name!r}; `status --categories` lists them"
            )
    return set().union(*named.values())


def labels_by_name(names: Sequence[str], labels: list[str]) -> dict[str, set[str]]:
    """The categories and types that each name stands for."""
    stemmer = Stemmer.Stemmer("english")

    def has_level(level: list[str], asked: list[str]) -> bool:
        """Only the last word may change its number, so that "Dresses" are not "Dress shoes"."""
        ends_so = stemmer.stemWords(level[-len(asked) :]) == stemmer.stemWords(asked)
        return ends_so or f" {' '.join(asked)} " in f" {' '.join(level)} "

    def has_path(path: list[list[str]], asked: list[list[str]]) -> bool:
        starts = range(len(path) - len(asked) + 1)
        return any(all(map(has_level, path[start:], asked, strict=False)) for start in starts)

    paths = {label: _levels(label) for label in labels}
    with_stem: dict[str, set[str]] = defaultdict(set)
    for label, path in paths.items():
        for stem in stemmer.stemWords(list(chain(*path))):
            with_stem[stem].add(label)

    def named(name: str) -> set[str]:
        asked = _levels(name)
        holders = [with_stem[stem] for stem in stemmer.stemWords(list(chain(*asked)))]
        candidates = set.intersection(*holders) if holders else set()
        found = {label for label in candidates if has_path(paths[label], asked)}
        return found | ({name} & paths.keys())

    return {name: named(name) for name in names}


def _levels(path: str) -> list[list[str]]:
    """The words of each level, without possessive endings."""
    levels = re.sub(r"['’]s\b", "", path.casefold()).split(">")
    return [words for level in levels if (words := re.findall(r"\w+", level))]


def _selection(shop: Catalogue, labels: pd.Series) -> Selection:
    products = np.isin(np.arange(len(shop)), labels.index)
    names = [f'"{name}"' for name in labels.value_counts().index]
    more = f" and {len(names) - _MAX_NAMED:,} more" if len(names) > _MAX_NAMED else ""
    source = f", from {', '.join(names[:_MAX_NAMED])}{more}" if names else ""
    return Selection(products, f"{shop.name}: took {products.sum():,} of its products{source}")
