"""A ranker to start from, trained on splits of shops that show links."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse

from dataset.errors import InputError
from recsys.core.corpus import Signals
from recsys.core.parallel import parallel_map
from recsys.methods.bridge.network import Adam, Network, TrainingPairs
from recsys.methods.bridge.ranker import Ranker
from recsys.methods.bridge.training import Scenario, TrainingParameters
from recsys.methods.bridge.views import Views


@dataclass(frozen=True)
class Augmentation:
    """A category as a smaller or sparser shop would show it, or as seen without an encoder."""

    scenarios: Sequence[Scenario]
    product_share: float = 1.0
    link_share: float = 1.0
    with_encoder: bool = True

    def applied(self, signals: Signals, max_products: int, rng: np.random.Generator) -> Signals:
        count = len(signals.brands)
        size = min(max(int(count * self.product_share), min(count, 100)), max_products)
        signals = signals.take(np.sort(rng.permutation(count)[:size]))
        links = sparse.csr_array(signals.links, copy=True)
        links.data *= rng.random(links.nnz) < self.link_share
        links.eliminate_zeros()
        embeddings = signals.embeddings if self.with_encoder else None
        return replace(signals, links=links, embeddings=embeddings)


# Every situation that a user can bring, the usual ones more often.
_BOTH, _ONE, _NEITHER = (Scenario(shops_with_links) for shops_with_links in (2, 1, 0))
_SHARING = [Scenario(shops_with_links, shared_brands=0.5) for shops_with_links in (2, 1, 0)]


@dataclass(frozen=True)
class Pass:
    augmentations: Sequence[Augmentation]
    hidden: Sequence[int]
    steps: int


FIRST_PASS = Pass(
    [
        Augmentation([_BOTH, _BOTH, _ONE, _NEITHER]),
        Augmentation([_BOTH, *_SHARING], product_share=0.5),
        Augmentation([_BOTH, _ONE, _NEITHER], product_share=0.7, with_encoder=False),
    ],
    hidden=(32, 16),
    steps=2000,
)
SECOND_PASS = Pass(
    [
        Augmentation([_BOTH, _BOTH, _ONE, _NEITHER, *_SHARING]),
        Augmentation([_BOTH, _BOTH, _ONE], product_share=0.5),
        Augmentation([_BOTH, _ONE], link_share=0.4),
        Augmentation([_BOTH, _ONE, _NEITHER, *_SHARING], product_share=0.7, with_encoder=False),
    ],
    hidden=(64, 32),
    steps=4000,
)


def pretrain(
    shops: Sequence[tuple[str, Sequence[Signals]]], seed: int
) -> tuple[Ranker, list[TrainingPairs]]:
    """From each shop's name and categories: the ranker, and each shop's pairs that trained it."""
    rng, networks = np.random.default_rng(seed), list[Network]()
    for plan in (FIRST_PASS, SECOND_PASS):
        first_pass = networks[0] if networks else None
        pairs = []
        for name, categories in shops:
            parts = _pairs_of(categories, plan.augmentations, first_pass, rng)
            pairs.append(TrainingPairs.concatenate(list(parts)))
            if not pairs[-1].linked.any():
                raise InputError(
                    f"no link of {name} joins two brands, so it gives nothing to train on"
                )
        networks.append(_trained(pairs, plan, rng))
    return Ranker(*networks), pairs


def _pairs_of(
    categories: Sequence[Signals],
    augmentations: Sequence[Augmentation],
    first_pass: Network | None,
    rng: np.random.Generator,
    max_products: int = 2500,
) -> Iterator[TrainingPairs]:
    for category in categories:
        for augmentation in augmentations:
            signals = augmentation.applied(category, max_products, rng)
            make = partial(_pairs_of_split, first_pass, Views(signals))
            scenarios = augmentation.scenarios
            yield from parallel_map(make, scenarios, rng.spawn(len(scenarios)))


def _pairs_of_split(
    first_pass: Network | None, views: Views, scenario: Scenario, rng: np.random.Generator
) -> TrainingPairs:
    """Each half stands for a shop of its own size, so nothing is scaled."""
    training, members = TrainingParameters(), np.arange(len(views.semantic))
    return training.sample(first_pass, rng, training.split(scenario, 1.0, rng, views, members))


def _trained(shops: Sequence[TrainingPairs], plan: Pass, rng: np.random.Generator) -> Network:
    """A small shop's pairs weigh more, so that the largest shop does not decide alone."""
    balanced = [replace(s, weights=s.weights / np.float32(s.linked.sum() ** 0.5)) for s in shops]
    pairs = TrainingPairs.concatenate(balanced)
    return Network.untrained(pairs, rng, plan.hidden).fit(pairs, Adam(plan.steps), rng)
