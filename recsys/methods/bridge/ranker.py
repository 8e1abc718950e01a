"""A multilayer perceptron from a pair's features to the log-odds that it is a link.

It beat boosted trees here. scikit-learn's cannot decay towards pretrained weights (L2-SP).
"""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.special import expit

from dataset.errors import InputError
from recsys.core.arrays import Mask, Singles

_FORMAT = 2
_RENAMED_SINCE_FORMAT_1 = {
    "spelling": "characters", "wording": "lexical", "meaning": "semantic", "close": "local",
    "wide": "context", "surroundings": "context", "look-alikes'": "kNN", "stand-ins'": "ridge",
    "guess": "heuristic", "place": "rank", "crowding by": "density of", "them": "their shop",
    "rivals": "other brands", "siblings": "own brand",
}  # fmt: skip


@dataclass(frozen=True)
class TrainingPairs:
    features: Singles
    linked: Mask
    weights: Singles
    names: list[str]

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*((part.features, part.linked, part.weights) for part in parts), strict=True)
        features, linked, weights = map(np.concatenate, columns)
        return cls(features, linked, weights, parts[0].names)


@dataclass(frozen=True)
class Adam:
    """At a learning rate that warms up, and then falls to zero."""

    steps: int
    learning_rate: float = 3e-3
    weight_decay: float = 1.0
    """Towards the weights that training started from."""
    batch_size: int = 512
    warm_up_steps: int = 20
    betas: tuple[float, float] = (0.9, 0.99)


@dataclass(frozen=True, eq=False)
class Ranker:
    names: list[str]
    weights: list[Singles]
    biases: list[Singles]

    @classmethod
    def untrained(
        cls, pairs: TrainingPairs, rng: np.random.Generator, hidden: Sequence[int] = (64, 32)
    ) -> Self:
        sizes = [pairs.features.shape[1], *hidden, 1]
        weights = [rng.standard_normal((a, b), np.float32) / a**0.5 for a, b in pairwise(sizes)]
        weights[0] /= 5
        # A feature that these shops lack, such as price, must do nothing until it is trained.
        weights[0][~pairs.features.any(axis=0)] = 0
        biases = [np.zeros(size, np.float32) for size in sizes[1:]]
        biases[-1] -= 3  # few candidates are links
        return cls(pairs.names, weights, biases)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        stored = np.load(io.BytesIO(content), allow_pickle=False)
        layers = range(sum(name.startswith("weights") for name in stored))
        weights, biases = ([stored[f"{kind}{n}"] for n in layers] for kind in ("weights", "biases"))
        names, renamed = stored["names"].tolist(), _RENAMED_SINCE_FORMAT_1
        if "format" not in stored:
            names = [re.sub("|".join(renamed), lambda old: renamed[old[0]], name) for name in names]
        if not weights or len(weights[0]) != 2 * len(names):
            raise ValueError("the weights do not fit the features")
        return cls(names, weights, biases)

    def to_bytes(self) -> bytes:
        arrays = {f"weights{n}": weights for n, weights in enumerate(self.weights)}
        arrays |= {f"biases{n}": biases for n, biases in enumerate(self.biases)}
        content = io.BytesIO()
        np.savez_compressed(content, allow_pickle=False, format=_FORMAT, names=self.names, **arrays)
        return content.getvalue()

    def for_features(self, names: list[str]) -> Self:
        """With its inputs in this order. A feature that is newer than the ranker starts at zero."""
        for unknown in sorted(set(self.names) - set(names)):
            raise InputError(f"the ranker needs a feature that this version lacks: {unknown!r}")
        rows = [names.index(name) for name in self.names]
        first = np.zeros((2, len(names), self.weights[0].shape[1]), np.float32)
        first[:, rows] = self.weights[0].reshape(2, len(rows), -1)
        return replace(self, names=names, weights=[np.vstack(list(first)), *self.weights[1:]])

    def log_odds(self, features: Singles) -> Singles:
        """A link has no direction, so the pair is judged from both of its ends."""
        return (self._forward(features)[-1] + self._forward(_mirrored(features))[-1])[:, 0] / 2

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
        error = (expit(output[:, 0]) - batch.linked) * batch.weights / batch.weights.sum()
        errors = [error[:, None]]
        for weights, below in zip(self.weights[:0:-1], inputs[:0:-1], strict=True):
            errors.insert(0, (errors[0] @ weights.T) * (below > 0))
        by_weight = [below.T @ error for below, error in zip(inputs, errors, strict=True)]
        return by_weight + [error.sum(axis=0) for error in errors]

    def _forward(self, features: Singles) -> list[Singles]:
        layers = [features]
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            layers.append(np.maximum(layers[-1] @ weights + biases, 0))
        return [*layers, layers[-1] @ self.weights[-1] + self.biases[-1]]


@cache
def shipped_ranker() -> Ranker:
    return Ranker.from_bytes(files(__package__).joinpath("ranker.npz").read_bytes())


def _batches(pairs: TrainingPairs, adam: Adam, rng: np.random.Generator) -> Iterator[TrainingPairs]:
    for _ in range(adam.steps):
        drawn = rng.integers(len(pairs.linked), size=adam.batch_size)
        features = pairs.features[drawn]
        features[::2] = _mirrored(features[::2])
        yield TrainingPairs(features, pairs.linked[drawn], pairs.weights[drawn], pairs.names)


def _mirrored(features: Singles) -> Singles:
    return np.roll(features, features.shape[1] // 2, axis=1)
