"""From two shops to the probability that each candidate pair is a link."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from scipy.special import expit

from recsys.arrays import Floats, Ints
from recsys.bridge.corpus import Corpus
from recsys.bridge.features import find_candidates
from recsys.bridge.lessons import Examples, Setting, lesson
from recsys.bridge.ranker import Ranker, Schedule
from recsys.bridge.side import Side
from recsys.bridge.tile import Tile
from recsys.bridge.tiling import Plan, plan_tiles
from recsys.pairs import Pairs, top_cells

_FEWEST_LINKS = 20
_PRODUCTS_STUDIED = 6000
_USUAL_DEGREE = 4.8
"""Assumed where neither shop shows links: a product's neighbours of other brands, were they one."""


class Scoring:
    def __init__(self, corpus: Corpus, left_size: int, tile_size: int, candidates: int) -> None:
        self._corpus, self._left_size, self._candidates = corpus, left_size, candidates
        self._plans = plan_tiles(corpus, left_size, tile_size)
        self._tile = lru_cache(maxsize=1)(lambda plan: Tile.of(corpus, plan.rows))
        shared = np.intersect1d(corpus.brands[:left_size], corpus.brands[left_size:])
        links = np.split(np.diff(corpus.links.indptr), [left_size])
        self._setting = Setting(
            shops_with_links=sum(int(counts.sum() >= _FEWEST_LINKS) for counts in links),
            shared_brands=float(np.isin(corpus.brands, shared).mean()),
        )

    def tuned(self, ranker: Ranker, cuts: int, rng: np.random.Generator) -> Ranker:
        """The ranker after lessons on these two shops' own links, if they show enough."""
        lessons = list(self._lessons(cuts, rng))
        if not lessons:
            return ranker
        examples = Examples.concatenate(lessons)
        steps = min(len(examples.linked) // 150, 400)
        return ranker.trained(examples, Schedule(steps, rate=3e-3, pull=1.0), rng)

    def probabilities(self, ranker: Ranker) -> Pairs:
        parts, reaches = zip(*(self._score(p, ranker) for p in self._plans), strict=True)
        pairs = Pairs.concatenate(parts)
        log_odds = pairs.scores if self._setting.shops_with_links else self._usual(pairs.scores)
        return Pairs(pairs.rows, pairs.columns, expit(log_odds) * np.concatenate(reaches))

    def _lessons(self, cuts: int, rng: np.random.Generator) -> Iterator[Examples]:
        studied = 0
        for number in np.tile(rng.permutation(len(self._plans)), cuts):
            plan = self._plans[number]
            for members in plan.sides:
                rows = plan.rows[members]
                if self._corpus.links[rows][:, rows].nnz >= _FEWEST_LINKS:
                    yield lesson(self._tile(plan), members, self._setting, self._candidates, rng)
                    studied += len(members)
            if studied >= _PRODUCTS_STUDIED:
                return

    def _score(self, plan: Plan, ranker: Ranker) -> tuple[Pairs, Floats]:
        """The log-odds of a tile's candidates, and their reach."""
        tile = self._tile(plan)
        ours, theirs = (Side(tile, members) for members in plan.sides)
        found = find_candidates(ours, theirs, self._candidates)
        core = found.rows < plan.core
        rows, columns, features = found.rows[core], found.columns[core], found.features[core]
        log_odds = ranker.log_odds(features).astype(float)
        if not self._setting.shops_with_links:
            # Untuned, the ranker carries habits from other shops. The plain guess steadies it.
            log_odds = 0.4 * log_odds + 2.6 * features[:, found.names.index("guess")]
        reach = _reach(tile, *plan.sides)[rows] * _reach(tile, *plan.sides[::-1])[columns]
        return Pairs(plan.left[rows], plan.right[columns] - self._left_size, log_odds), reach

    def _usual(self, log_odds: Floats) -> Floats:
        """Shifted so that the probabilities add up to a usual number of links."""
        ours, everything = self._left_size, len(self._corpus.brands)
        links = min(_USUAL_DEGREE * ours * (1 - ours / everything), len(log_odds) / 3)
        for _ in range(20):
            log_odds = log_odds + np.log(links / expit(log_odds).sum())
        return log_odds


def _reach(tile: Tile, ours: Ints, theirs: Ints) -> Floats:
    """One for most products, and near zero if the other shop has nothing of their kind.

    The ranker judges a pair against its peers, so it finds a best match even for a novel in a
    chemist's. The sign of that is a product whose look-alikes of other brands are all at home.
    """
    text = tile.between(ours, np.concatenate([ours, theirs]))["text"]
    brands = tile.corpus.brands[tile.rows[ours]]
    own_brand = brands[:, None] == brands
    text[:, : len(ours)][own_brand] = -1
    count = int(np.clip(len(tile.rows) // 4, 1, 30))
    rows, columns = top_cells(text, count)
    abroad = np.bincount(rows, columns >= len(ours), len(ours))
    by_chance = count * len(theirs) / (len(tile.rows) - own_brand.sum(axis=1))
    like_nothing = text[:, len(ours) :].max(axis=1) <= 0.02
    return np.where(like_nothing, 0.01, np.minimum((abroad + 0.1) / (by_chance / 6), 1))
