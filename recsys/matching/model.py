"""The pretrained matcher: two small networks, stored as plain arrays.

scikit-learn trains them. They are applied here, since importing it would take longer than
matching two small shops.
"""

import io
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from recsys.core.arrays import Floats, Singles

_BLOCK_PAIRS = 20_000


def probability(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2


class Network(NamedTuple):
    """A perceptron with one hidden layer of rectified units."""

    features: NDArray[np.str_]
    hidden: Singles
    hidden_bias: Singles
    output: Singles
    output_bias: Singles

    def log_odds(self, table: pd.DataFrame) -> Floats:
        outputs = np.empty(len(table))
        for start in range(0, len(table), _BLOCK_PAIRS):
            block = slice(start, start + _BLOCK_PAIRS)
            inputs = table[block][self.features.tolist()].to_numpy(np.float32)
            outputs[block] = (inputs @ self.hidden + self.hidden_bias).clip(min=0) @ self.output
        return outputs + self.output_bias


@dataclass(frozen=True)
class Model:
    first: Network
    """Scores a pair by itself."""
    second: Network
    """Scores it again, given the competitors and systematic differences that `first` shows."""

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        stored = np.load(io.BytesIO(content), allow_pickle=False)
        return cls(
            *(
                Network(*(stored[f"{stage}_{name}"] for name in Network._fields))
                for stage in ("first", "second")
            )
        )

    def to_bytes(self) -> bytes:
        arrays = {
            f"{stage}_{name}": array
            for stage, network in vars(self).items()
            for name, array in network._asdict().items()
        }
        content = io.BytesIO()
        np.savez_compressed(content, allow_pickle=False, **arrays)
        return content.getvalue()


@cache
def shipped_model() -> Model:
    return Model.from_bytes(files(__package__).joinpath("model.npz").read_bytes())
