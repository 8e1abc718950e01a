"""Two networks in turn: one judges each pair alone, and one judges it among the likely links."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np

from recsys.methods.bridge.collective import collective_features
from recsys.methods.bridge.config import FEATURES
from recsys.methods.bridge.features import Candidates
from recsys.methods.bridge.network import LogOdds, Network

_FORMAT = 3
_RENAMED_SINCE_FORMAT_1 = {
    "spelling": "characters", "wording": "lexical", "meaning": "semantic", "close": "local",
    "wide": "context", "surroundings": "context", "look-alikes'": "kNN", "stand-ins'": "ridge",
    "guess": "heuristic", "place": "rank", "crowding by": "density of", "them": "their shop",
    "rivals": "other brands", "siblings": "own brand",
}  # fmt: skip
_MERGED_SINCE_FORMAT_2 = {
    "text of two hops": "context",
    "like their context": "context",
    "like their brand": "text of brand",
    "neighbours' kNN edges": "kNN edges",
    "ridge context": "context",
}
"""Each feature's weights go to the one that is most correlated with it."""


@dataclass(frozen=True, eq=False)
class Ranker:
    first_pass: Network
    second_pass: Network

    def log_odds(self, found: Candidates) -> LogOdds:
        """A weighted mean of the two passes, which varies less than either after fine-tuning."""
        first = self.first_pass.log_odds(found.features)
        second = self.second_pass.log_odds(
            found.features | collective_features(found, first.linked)
        )
        return LogOdds(
            *np.average([first, second], axis=0, weights=FEATURES.pass_weights).astype(np.float32)
        )

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        stored = np.load(io.BytesIO(content), allow_pickle=False)
        version = int(stored.get("format", 1))
        if version < _FORMAT:
            return cls(*[_migrated(_network(stored, ""), version)] * 2)
        return cls(_network(stored, "first_"), _network(stored, "second_"))

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {"format": _FORMAT}
        for prefix, network in (("first_", self.first_pass), ("second_", self.second_pass)):
            arrays[f"{prefix}names"] = network.names
            for n, layer in enumerate(zip(network.weights, network.biases, strict=True)):
                arrays[f"{prefix}weights{n}"], arrays[f"{prefix}biases{n}"] = layer
        content = io.BytesIO()
        np.savez_compressed(content, allow_pickle=False, **arrays)
        return content.getvalue()


@cache
def shipped_ranker() -> Ranker:
    return Ranker.from_bytes(files(__package__).joinpath("ranker.npz").read_bytes())


def _network(stored: Mapping[str, Any], prefix: str) -> Network:
    layers = range(sum(name.startswith(f"{prefix}weights") for name in stored))
    weights = [stored[f"{prefix}weights{n}"] for n in layers]
    names = stored[f"{prefix}names"].tolist()
    if not weights or len(weights[0]) != 2 * len(names):
        raise ValueError("the weights do not fit the features")
    return Network(names, weights, [stored[f"{prefix}biases{n}"] for n in layers])


def _migrated(network: Network, version: int) -> Network:
    """Formats 1 and 2 hold one network, which says nothing of direction."""
    names = network.names
    if version == 1:
        names = _replaced(names, _RENAMED_SINCE_FORMAT_1)
    names = _replaced(names, _MERGED_SINCE_FORMAT_2)
    network = network.with_inputs(list(dict.fromkeys(names)), names)
    weights = [*network.weights[:-1], np.pad(network.weights[-1], [(0, 0), (0, 1)])]
    biases = [*network.biases[:-1], np.pad(network.biases[-1], (0, 1))]
    return Network(network.names, weights, biases)


def _replaced(names: list[str], words: dict[str, str]) -> list[str]:
    return [re.sub("|".join(words), lambda old: words[old[0]], name) for name in names]
