"""A small neural network from a pair's features to the log-odds that it is a link.

It beat boosted trees here, and can go on learning from where the shipped weights left off.
"""

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.special import expit

from recsys.core.arrays import Singles
from recsys.methods.bridge.lessons import Examples

_HIDDEN = (64, 32)
_BATCH = 512


@dataclass(frozen=True)
class Schedule:
    steps: int
    rate: float
    pull: float
    """How strongly the weights are drawn back to where they started."""


@dataclass(frozen=True, eq=False)
class Ranker:
    names: list[str]
    weights: list[Singles]
    biases: list[Singles]

    @classmethod
    def untrained(cls, examples: Examples, rng: np.random.Generator) -> Self:
        sizes = [examples.features.shape[1], *_HIDDEN, 1]
        weights = [rng.standard_normal((a, b), np.float32) / a**0.5 for a, b in pairwise(sizes)]
        weights[0] /= 5
        # A feature that these shops lack, such as price, must do nothing until a shop teaches it.
        weights[0][~examples.features.any(axis=0)] = 0
        biases = [np.zeros(size, np.float32) for size in sizes[1:]]
        biases[-1] -= 3  # few candidates are links
        return cls(examples.names, weights, biases)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        stored = np.load(io.BytesIO(content), allow_pickle=False)
        layers = range(len(_HIDDEN) + 1)
        weights, biases = ([stored[f"{kind}{n}"] for n in layers] for kind in ("weights", "biases"))
        return cls(stored["names"].tolist(), weights, biases)

    def to_bytes(self) -> bytes:
        arrays = {f"weights{n}": weights for n, weights in enumerate(self.weights)}
        arrays |= {f"biases{n}": biases for n, biases in enumerate(self.biases)}
        content = io.BytesIO()
        np.savez_compressed(content, allow_pickle=False, names=self.names, **arrays)
        return content.getvalue()

    def log_odds(self, features: Singles) -> Singles:
        """A link has no direction, so the pair is judged from both of its ends."""
        return (self._layers(features)[-1] + self._layers(_mirrored(features))[-1])[:, 0] / 2

    def trained(self, examples: Examples, schedule: Schedule, rng: np.random.Generator) -> Self:
        """A copy that has minimised the log loss by Adam, at a rate that falls to zero."""
        start = [*self.weights, *self.biases]
        values = [array.copy() for array in start]
        means, squares = ([np.zeros_like(array) for array in start] for _ in range(2))
        pupil = replace(
            self, weights=values[: len(self.weights)], biases=values[len(self.weights) :]
        )
        for step, batch in enumerate(_batches(examples, schedule.steps, rng), start=1):
            rate = schedule.rate * min(step / 20, 1) * (1 - step / (schedule.steps + 1))
            for value, origin, mean, square, gradient in zip(
                values, start, means, squares, pupil.gradients(batch), strict=True
            ):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                push = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
                value -= rate * (push + schedule.pull * (value - origin))
        return pupil

    def gradients(self, batch: Examples) -> list[Singles]:
        """Of the weighted mean log loss: for each of `weights`, then for each of `biases`."""
        *inputs, output = self._layers(batch.features)
        error = ((expit(output[:, 0]) - batch.linked) * batch.weights / batch.weights.sum())[
            :, None
        ]
        errors = [error]
        for weights, below in zip(self.weights[:0:-1], inputs[:0:-1], strict=True):
            errors.insert(0, (errors[0] @ weights.T) * (below > 0))
        by_weight = [below.T @ error for below, error in zip(inputs, errors, strict=True)]
        return by_weight + [error.sum(axis=0) for error in errors]

    def _layers(self, features: Singles) -> list[Singles]:
        layers = [features]
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            layers.append(np.maximum(layers[-1] @ weights + biases, 0))
        return [*layers, layers[-1] @ self.weights[-1] + self.biases[-1]]


@cache
def shipped_ranker() -> Ranker:
    return Ranker.from_bytes(files(__package__).joinpath("ranker.npz").read_bytes())


def _batches(examples: Examples, count: int, rng: np.random.Generator) -> Iterator[Examples]:
    for _ in range(count):
        drawn = rng.integers(len(examples.linked), size=_BATCH)
        features = examples.features[drawn]
        features[::2] = _mirrored(features[::2])
        yield Examples(features, examples.linked[drawn], examples.weights[drawn], examples.names)


def _mirrored(features: Singles) -> Singles:
    return np.roll(features, features.shape[1] // 2, axis=1)
