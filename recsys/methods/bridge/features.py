"""Candidate pairs between two sides, and what the ranker is told about each.

Nothing here names a word, a brand or a product, and scores are given relative to their peers.
That is what lets a ranker that was trained on books say something about shampoo.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve

from recsys.core.arrays import Ints, Singles
from recsys.core.parallel import parallel_map
from recsys.core.topk import top_cells
from recsys.core.vectors import unit_rows
from recsys.methods.bridge.side import Facts, Side, crowding, nearest, relative
from recsys.methods.bridge.tile import mix

Scores = dict[str, Singles]
"""Matrices by name, with a row for each product of one side and a column for the other's."""


@dataclass(frozen=True)
class Candidates:
    rows: Ints
    columns: Ints
    features: Singles
    """Seen from the left and then, in the same order, from the right."""
    names: list[str]
    text: Singles
    """How alike every left and every right product are."""


def find_candidates(left: Side, right: Side, per_product: int) -> Candidates:
    mutual = _mutual_scores(left, right)
    mirrored = {name: matrix.T for name, matrix in mutual.items()}
    ours, theirs = (left, right), (right, left)
    rightward, leftward = parallel_map(_one_way_scores, ours, theirs, (mutual, mirrored))

    guess = _untrained_guess(left, right, mutual, rightward, leftward)
    wanted = np.zeros(guess.shape, dtype=bool)
    wanted[top_cells(guess, min(per_product, right.size))] = True
    wanted.T[top_cells(np.ascontiguousarray(guess.T), min(per_product, left.size))] = True
    rows, columns = np.nonzero(wanted)

    scores = mutual | rightward | {"guess": guess}, mirrored | leftward | {"guess": guess.T}
    from_left, from_right = parallel_map(
        _describe, ours, theirs, scores, (rows, columns), (columns, rows)
    )
    features = np.array([*from_left.values(), *from_right.values()], np.float32).T
    return Candidates(rows, columns, features, list(from_left), mutual["text"])


def _mutual_scores(left: Side, right: Side) -> Scores:
    """How alike two products are, and how alike the company that they keep."""
    scores = left.tile.between(left.members, right.members, "title", "spelling", "brand")
    turned = {view: np.ascontiguousarray(scores[view].T) for view in ("wording", "text")}
    for view, blends in (
        ("wording", ("neighbours", "surroundings")),
        ("meaning", ("neighbours", "surroundings")),
        ("text", ("two hops", "brand")),
    ):
        for blend in blends:
            if view == "meaning":
                products = left.meanings[blend] @ right.meanings[blend].T
            else:
                products = left.blends[blend](right.blends[blend](turned[view]).T)
            lengths = left.lengths[blend][view], right.lengths[blend][view]
            scores[f"{view} of {blend}"] = _cosines(products, *lengths)
    near = mix(scores["wording of neighbours"], scores["meaning of neighbours"])
    scores["close"] = (scores["text"] + near) / 2
    scores["wide"] = mix(scores["wording of surroundings"], scores["meaning of surroundings"])
    return scores


def _one_way_scores(ours: Side, theirs: Side, mutual: Scores) -> Scores:
    """What their graph would do with our product, judging by their products that resemble it."""
    turned = np.ascontiguousarray(mutual["text"].T)

    def text_cosines(our_blend: str, their_blend: str) -> Singles:
        products = ours.blends[our_blend](theirs.blends[their_blend](turned).T)
        return _cosines(
            products, ours.lengths[our_blend]["text"], theirs.lengths[their_blend]["text"]
        )

    look_alikes = _look_alikes(mutual)
    linked = (look_alikes @ theirs.edges).toarray()
    # Kernel ridge regression: our product's text as a weighted sum of their products' texts.
    ridge = theirs.likeness["text"] + np.eye(theirs.size, dtype=np.float32)
    factor = cho_factor(ridge.T, overwrite_a=True, check_finite=False)
    stand_ins = np.ascontiguousarray(cho_solve(factor, mutual["text"].T, check_finite=False))
    surroundings = theirs.blends["surroundings"]
    our_place = unit_rows(ours.blends["surroundings"](surroundings.shared_out(stand_ins).T))
    their_lengths = np.sqrt(surroundings.weights.power(2).sum(axis=1))
    return {
        "like their surroundings": text_cosines("itself", "surroundings"),
        "like their brand": text_cosines("surroundings", "brand"),
        "look-alikes' edges": linked,
        "look-alikes' links": (look_alikes @ theirs.links).toarray(),
        "neighbours' look-alikes' edges": ours.blends["neighbours"](linked),
        "stand-ins' edges": (theirs.edges @ stand_ins).T,
        "stand-ins' surroundings": surroundings(our_place.T).T / their_lengths,
    }


def _look_alikes(mutual: Scores) -> sparse.csr_array:
    return nearest(mutual["close"], count=10, sharpness=4)


def _cosines(products: Singles, our_lengths: Singles, their_lengths: Singles) -> Singles:
    products /= our_lengths[:, None]
    products /= their_lengths
    return products


def _untrained_guess(
    left: Side, right: Side, mutual: Scores, rightward: Scores, leftward: Scores
) -> Singles:
    """Good enough to pick the candidates."""
    ours, theirs = (np.log1p(s.cross_brand_degrees + 0.3 * s.degrees) for s in (left, right))
    by_graph = _standard(np.sqrt(rightward["look-alikes' edges"]))
    by_graph += _standard(np.sqrt(leftward["look-alikes' edges"])).T
    by_text = _standard(mutual["close"]) + _standard(mutual["wide"])
    return by_text + 0.3 * by_graph + 0.8 * np.add.outer(ours, theirs)


def _standard(scores: Singles) -> Singles:
    return (scores - scores.mean()) / (scores.std() + 1e-6)


def _describe(ours: Side, theirs: Side, scores: Scores, rows: Ints, columns: Ints) -> Scores:
    features = {}
    for name, matrix in scores.items():
        values, best, usual = matrix[rows, columns], matrix.max(axis=1), matrix.mean(axis=1)
        deviation = matrix.std() + 1e-3
        features[name] = np.arcsinh((values - usual.mean()) / deviation) / 1.5
        reach = best - usual + 0.3 * deviation
        features[f"{name}, against the best"] = 0.5 + (values - best[rows]) / reach[rows]
    features["place"] = np.log1p(_places(rows, scores["guess"][rows, columns])) / 2 - 1.5

    brands, prices = ours.tile.signals.brands, ours.tile.signals.prices
    features["same brand"] = brands[ours.members[rows]] == brands[theirs.members[columns]]
    price_gaps = relative(prices[ours.members])[rows] - relative(prices[theirs.members])[columns]
    features["price gap"] = np.nan_to_num(np.abs(price_gaps))

    facts: Facts = ours.facts() | {
        "look-alikes' popularity": relative(_look_alikes(scores) @ theirs.cross_brand_degrees),
        "crowding by them": crowding(scores["wide"]),
    }
    return features | {name: np.broadcast_to(fact, ours.size)[rows] for name, fact in facts.items()}


def _places(rows: Ints, scores: Singles) -> Ints:
    """Each pair's place among those of its row, from zero for the best."""
    order = np.lexsort((-scores, rows))
    places = np.empty_like(order)
    places[order] = np.arange(len(rows)) - np.searchsorted(rows[order], rows[order])
    return places
