"""A multilayer perceptron from a pair's features to whether it is a link, and in which direction.

It beat boosted trees here. scikit-learn's cannot decay towards pretrained weights (L2-SP).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from dataset.errors import InputError
from recsys.core.arrays import Mask, Singles

Features = dict[str, tuple[Singles, Singles]]
"""By name, a value for each pair: as its left end sees it, and as its right end does."""

_BLOCK_PAIRS = 2048
"""So many pairs' features stay in the processor's cache."""


class LogOdds(NamedTuple):
    linked: Singles
    """That either product's page shows the other."""
    rightward: Singles
    """That the left product's page shows the right one, given that they are linked."""


@dataclass(frozen=True)
class TrainingPairs:
    features: Singles
    """A row for each pair: `names` from the left, and then from the right."""
    shown: Mask
    """A row for each pair: whether the left's page shows the right, and the reverse."""
    weights: Singles
    names: list[str]

    @property
    def linked(self) -> Mask:
        return self.shown[:, 0] | self.shown[:, 1]

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*((part.features, part.shown, part.weights) for part in parts), strict=True)
        features, shown, weights = map(np.concatenate, columns)
        return cls(features, shown, weights, parts[0].names)


@dataclass(frozen=True)
class Adam:
    """At a learning rate that warms up, and then falls to zero."""

    steps: int
    learning_rate: float = 3e-3
    weight_decay: float = 0.3
    """Towards the weights that training started from."""
    batch_size: int = 512
    warm_up_steps: int = 20
    betas: tuple[float, float] = (0.9, 0.99)


@dataclass(frozen=True, eq=False)
class Network:
    """Its two outputs are those of `LogOdds`."""

    names: list[str]
    weights: list[Singles]
    biases: list[Singles]

    @classmethod
    def untrained(
        cls, pairs: TrainingPairs, rng: np.random.Generator, hidden: Sequence[int] = (64, 32)
    ) -> Self:
        sizes = [pairs.features.shape[1], *hidden, len(LogOdds._fields)]
        weights = [rng.standard_normal((a, b), np.float32) / a**0.5 for a, b in pairwise(sizes)]
        weights[0] /= 5
        # A feature that these shops lack, such as price, must do nothing until it is trained.
        weights[0][~pairs.features.any(axis=0)] = 0
        biases = [np.zeros(size, np.float32) for size in sizes[1:]]
        biases[-1][0] = -3  # few candidates are links
        return cls(pairs.names, weights, biases)

    def with_inputs(self, names: list[str], sources: Sequence[str] | None = None) -> Self:
        """Reading the features `names`, of which each present input's is named in `sources`.

        A feature that is newer than the network starts at zero.
        """
        sources = sources or self.names
        _check_known(sources, names)
        first = np.zeros((2, len(names), self.weights[0].shape[1]), np.float32)
        by_end = self.weights[0].reshape(2, len(sources), -1)
        for number, name in enumerate(sources):
            first[:, names.index(name)] += by_end[:, number]
        return replace(self, names=names, weights=[np.vstack(list(first)), *self.weights[1:]])

    def log_odds(self, features: Features) -> LogOdds:
        """Whether there is a link is judged from both of its ends."""
        _check_known(self.names, list(features))
        inputs = [features[name][end] for end in (0, 1) for name in self.names]
        from_right = replace(self, weights=[_swap_ends(self.weights[0].T).T, *self.weights[1:]])
        outputs = np.empty((len(inputs[0]), 2), np.float32)
        for start in range(0, len(outputs), _BLOCK_PAIRS):
            block = slice(start, start + _BLOCK_PAIRS)
            rows = np.array([values[block] for values in inputs], np.float32).T
            outputs[block] = self._forward(rows)[-1]
            outputs[block, 0] = (outputs[block, 0] + from_right._forward(rows)[-1][:, 0]) / 2
        return LogOdds(*outputs.T)

    def fit(self, pairs: TrainingPairs, adam: Adam, rng: np.random.Generator) -> Self:
        """A copy that has minimised the log loss."""
        start, layers, (beta1, beta2) = [*self.weights, *self.biases], len(self.biases), adam.betas
        values = [array.copy() for array in start]
        means, squares = ([np.zeros_like(array) for array in start] for _ in range(2))
        model = replace(self, weights=values[:layers], biases=values[layers:])
        for step, batch in enumerate(_batches(pairs, adam, rng), start=1):
            schedule = min(step / adam.warm_up_steps, 1) * (1 - step / (adam.steps + 1))
            for value, origin, mean, square, gradient in zip(
                values, start, means, squares, model.gradients(batch), strict=True
            ):
                mean += (1 - beta1) * (gradient - mean)
                square += (1 - beta2) * (gradient**2 - square)
                update = mean / (1 - beta1**step) / (np.sqrt(square / (1 - beta2**step)) + 1e-8)
                update += adam.weight_decay * (value - origin)
                value -= adam.learning_rate * schedule * update
        return model

    def gradients(self, batch: TrainingPairs) -> list[Singles]:
        """Of the weighted mean log loss: for each of `weights`, then for each of `biases`."""
        *inputs, output = self._forward(batch.features)
        error = expit(output) - np.column_stack([batch.linked, batch.shown[:, 0]])
        error[~batch.linked, 1] = 0  # only a link has a direction
        errors = [error * (batch.weights / batch.weights.sum())[:, None]]
        for weights, below in zip(self.weights[:0:-1], inputs[:0:-1], strict=True):
            errors.insert(0, (errors[0] @ weights.T) * (below > 0))
        by_weight = [below.T @ error for below, error in zip(inputs, errors, strict=True)]
        return by_weight + [error.sum(axis=0) for error in errors]

    def _forward(self, rows: Singles) -> list[Singles]:
        layers = [rows]
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            sums = layers[-1] @ weights
            sums += biases
            layers.append(np.maximum(sums, 0, out=sums))
        return [*layers, layers[-1] @ self.weights[-1] + self.biases[-1]]


def _check_known(needed: Sequence[str], names: list[str]) -> None:
    for unknown in sorted(set(needed) - set(names)):
        raise InputError(f"the ranker needs a feature that this version lacks: {unknown!r}")


def _batches(pairs: TrainingPairs, adam: Adam, rng: np.random.Generator) -> Iterator[TrainingPairs]:
    for _ in range(adam.steps):
        drawn = rng.integers(len(pairs.weights), size=adam.batch_size)
        features, shown = pairs.features[drawn], pairs.shown[drawn]
        features[::2], shown[::2] = _swap_ends(features[::2]), shown[::2, ::-1]
        yield TrainingPairs(features, shown, pairs.weights[drawn], pairs.names)


def _swap_ends(rows: Singles) -> Singles:
    return np.roll(rows, rows.shape[1] // 2, axis=1)
