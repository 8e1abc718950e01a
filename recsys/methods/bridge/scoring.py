"""From two shops to the probability that each candidate pair is a link."""

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np
from scipy.special import expit

from recsys.core.arrays import Floats, Ints, Mask, Singles
from recsys.core.pairs import Pairs
from recsys.core.parallel import parallel_map
from recsys.core.topk import top_cells
from recsys.methods.bridge.corpus import Corpus, Signals
from recsys.methods.bridge.features import find_candidates
from recsys.methods.bridge.lessons import Examples, Setting, lesson
from recsys.methods.bridge.ranker import Ranker, Schedule
from recsys.methods.bridge.side import Side
from recsys.methods.bridge.tile import Tile
from recsys.methods.bridge.tiling import Plan, plan_tiles
from recsys.methods.bridge.untaught import as_usual, steadied

_FEWEST_LINKS = 20
_PRODUCTS_STUDIED = 6000
_LEAST_TRUST = 0.3


class Scoring:
    def __init__(self, corpus: Corpus, left_size: int, tile_size: int, candidates: int) -> None:
        self._corpus, self._left_size, self._candidates = corpus, left_size, candidates
        self._plans = plan_tiles(corpus, left_size, tile_size, least_margin=candidates)
        shared = np.intersect1d(corpus.brands[:left_size], corpus.brands[left_size:])
        links = np.split(np.diff(corpus.links.indptr), [left_size])
        self._setting = Setting(
            shops_with_links=sum(int(counts.sum() >= _FEWEST_LINKS) for counts in links),
            shared_brands=float(np.isin(corpus.brands, shared).mean()),
        )

    def tuned(self, ranker: Ranker, cuts: int, rng: np.random.Generator) -> Ranker:
        """The ranker after lessons on these two shops' own links, if they show enough."""
        subjects = list(self._subjects(cuts, rng))
        if not subjects:
            return ranker
        tile = lru_cache(maxsize=1)(lambda plan: Tile.of(self._corpus.take(plan.rows)))
        plans, members = zip(*subjects, strict=True)
        count = len(subjects)
        examples = Examples.concatenate(
            parallel_map(
                lesson,
                map(tile, plans),
                members,
                [self._setting] * count,
                [self._candidates] * count,
                rng.spawn(count),
                label="Learning",
                total=count,
            )
        )
        steps = min(len(examples.linked) // 150, 400)
        return ranker.trained(examples, Schedule(steps, rate=3e-3, pull=1.0), rng)

    def probabilities(self, ranker: Ranker) -> Pairs:
        score = partial(_score_tile, ranker, self._setting, self._candidates)
        tiles = (self._corpus.take(plan.rows) for plan in self._plans)
        parts, reaches = zip(*parallel_map(score, self._plans, tiles, label="Scoring"), strict=True)
        found = Pairs.concatenate(parts)
        # A pair whose ends are in two cores is scored in both tiles.
        rows, columns, pair = found.cells()
        log_odds, reach = (
            np.bincount(pair, values) / np.bincount(pair)
            for values in (found.scores, np.concatenate(reaches))
        )
        if not self._setting.shops_with_links:
            log_odds = as_usual(log_odds, rows, columns, self._corpus.brands, self._left_size)
        return Pairs(rows, columns - self._left_size, expit(log_odds) * reach)

    def _subjects(self, cuts: int, rng: np.random.Generator) -> Iterator[tuple[Plan, Ints]]:
        """For each lesson, a tile and the side of it to cut."""
        studied = 0
        for number in np.tile(rng.permutation(len(self._plans)), cuts):
            plan = self._plans[number]
            for members in plan.sides:
                rows = plan.rows[members]
                if self._corpus.links[rows][:, rows].nnz >= _FEWEST_LINKS:
                    yield plan, members
                    studied += len(members)
            if studied >= _PRODUCTS_STUDIED:
                return


def _score_tile(
    ranker: Ranker, setting: Setting, candidates: int, plan: Plan, signals: Signals
) -> tuple[Pairs, Floats]:
    """The log-odds of a tile's candidates, and their reach."""
    tile = Tile.of(signals)
    ours, theirs = parallel_map(partial(Side, tile), plan.sides)
    found = find_candidates(ours, theirs, candidates)
    left, right = ours.members[found.rows], theirs.members[found.columns]
    log_odds = ranker.log_odds(found.features).astype(float)
    if not setting.shops_with_links:
        log_odds = steadied(log_odds, found)
    our_reach = _reach(ours, found.text) * _trust(plan.in_core[ours.members])
    their_reach = _reach(theirs, found.text.T) * _trust(plan.in_core[theirs.members])
    reach = our_reach[found.rows] * their_reach[found.columns]
    kept = plan.in_core[left] | plan.in_core[right]
    return Pairs(plan.rows[left], plan.rows[right], log_odds)[kept], reach[kept]


def _trust(in_core: Mask) -> Floats:
    """A margin that outnumbers its shop's core comes from afar, and has better matches there."""
    return np.where(in_core, 1, np.clip(2 * in_core.mean(), _LEAST_TRUST, 1))


def _reach(side: Side, abroad: Singles) -> Floats:
    """One for most products, and near zero if the other shop has nothing of their kind.

    The ranker judges a pair against its peers, so it finds a best match even for a novel in a
    chemist's. The sign of that is a product whose look-alikes of other brands are all at home.
    """
    text = np.hstack([np.where(side.same_brand, -1, side.likeness["text"]), abroad])
    count = int(np.clip(text.shape[1] // 4, 1, 30))
    rows, columns = top_cells(text, count)
    found_abroad = np.bincount(rows, columns >= side.size, side.size)
    by_chance = count * abroad.shape[1] / (text.shape[1] - side.same_brand.sum(axis=1))
    like_nothing = abroad.max(axis=1) <= 0.02
    return np.where(like_nothing, 0.01, np.minimum((found_abroad + 0.1) / (by_chance / 6), 1))
