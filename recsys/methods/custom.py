"""A user's own method: any object that has `score(left, right)`."""

from collections.abc import Mapping
from dataclasses import replace
from inspect import signature
from pickle import PicklingError
from typing import Any, Protocol, Self, cast

import cloudpickle
import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from recsys.core.link_table import checked_scores, marks, pairs_of
from recsys.core.pairs import Pairs
from recsys.core.parallel import parallel_map
from recsys.methods.best_overall import BestOverallRecommender, best, expected_links, leading_pairs


class Scorer(Protocol):
    """What a method of your own must have. It need not inherit from this class."""

    def score(self, left: Catalogue, right: Catalogue) -> Any:
        """A left-by-right matrix, dense or sparse, or a table of `left_id`, `right_id` and `score`.

        Higher is better. A table may mark the links that it predicts in a column `chosen`.
        A further argument named `seed` is given the run's seed.
        """


class Custom(BestOverallRecommender):
    """A `Scorer` as a recommender. Its parameters are those of its constructor."""

    scorer: Any = Field(exclude=True, description="The user's object")

    def settable(self) -> dict[str, Any]:
        return self._arguments() | {"seed": self.seed}

    def updated(self, values: Mapping[str, object]) -> Self:
        changes = {name: value for name, value in values.items() if name != "seed"}
        scorer = self._remade(changes) if changes else self.scorer
        return type(self)(scorer=scorer, seed=values.get("seed", self.seed))

    def pairs(self, left: Catalogue, right: Catalogue, top: int) -> tuple[Pairs, Pairs]:
        # As a task, so that it runs on the cluster if there is one.
        return parallel_map(self._pairs, [left], [right], [top], label="Scoring")[0]

    def _pairs(self, left: Catalogue, right: Catalogue, top: int) -> tuple[Pairs, Pairs]:
        seed = {"seed": self.seed} if "seed" in signature(self.scorer.score).parameters else {}
        result = self.scorer.score(_copy(left), _copy(right), **seed)
        name = f"{type(self.scorer).__name__}.score"
        if not isinstance(result, pd.DataFrame):
            return pairs_of_matrix(result, left, right, top, name)
        scored = pairs_of(result, left, right, name)
        if "chosen" in result:
            return scored[marks(result["chosen"], name)], scored
        return best(scored, expected_links(left, right)), scored

    def _remade(self, changes: Mapping[str, object]) -> Any:
        """Made anew, as its constructor may derive other values from these."""
        kind, arguments = type(self.scorer), self._arguments()
        new = getattr(kind(**arguments), "__dict__", {})
        for name, value in getattr(self.scorer, "__dict__", {}).items():
            if name not in new or _differ(value, new[name]):
                raise InputError(
                    f"other parameters need a new {kind.__name__}, which would lose its {name}; "
                    "make an object with each value yourself"
                )
        return kind(**arguments | dict(changes))

    def _arguments(self) -> dict[str, Any]:
        """As in scikit-learn. Unless each is kept under its own name, none can be changed."""
        arguments = signature(type(self.scorer)).parameters.values()
        names = [a.name for a in arguments if a.kind not in (a.VAR_POSITIONAL, a.VAR_KEYWORD)]
        if not all(hasattr(self.scorer, name) for name in names):
            return {}
        return {name: getattr(self.scorer, name) for name in names}


def pairs_of_matrix(
    matrix: Any, left: Catalogue, right: Catalogue, top: int, name: str
) -> tuple[Pairs, Pairs]:
    """The best pairs overall, and others that include every left product's `top` best."""
    if not is_matrix(matrix):
        raise InputError(f"{name}: gave {type(matrix).__name__}, not a matrix or DataFrame")
    shape, count = (len(left), len(right)), expected_links(left, right)
    if (found := tuple(matrix.shape)) != shape:
        raise InputError(f"{name}: the matrix is {found}, and left by right is {shape}")
    if sparse.issparse(matrix):
        cells = sparse.coo_array(cast(Any, matrix), copy=True)
        cells.sum_duplicates()
        cells.eliminate_zeros()
        rows, columns = (np.asarray(axis, np.int64) for axis in cells.coords)
        scored = Pairs(rows, columns, checked_scores(cells.data, name))
        return best(scored, count), scored
    scores = checked_scores(matrix, name)
    scored = leading_pairs(scores.__getitem__, shape, count, top)
    # The lowest score, zero as a rule, is no evidence.
    return best(scored[scored.scores > scores.min()], count), scored


def is_matrix(value: object) -> bool:
    """Of NumPy, SciPy, PyTorch or the like."""
    return hasattr(value, "shape") and not isinstance(value, pd.DataFrame)


def _differ(first: object, second: object) -> bool:
    """By their pickles, since `==` cannot compare arrays or models."""
    try:
        return first is not second and cloudpickle.dumps(first) != cloudpickle.dumps(second)
    except TypeError, PicklingError:  # a lock or a connection, which a new object opens again
        return False


def _copy(shop: Catalogue) -> Catalogue:
    """So that a method which edits its input changes neither the scoring nor another method's."""
    return replace(shop, products=shop.products.copy(), links=shop.links.copy())
