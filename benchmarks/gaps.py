"""Precision at 20 of `gaps`, on two overlapping shops made from one real catalogue.

    python -m benchmarks.gaps CATALOGUE RANKER [SEED...]

Each shop gets 70% of the products, under its own ids and with reworded titles. Whole communities
of the graph, about a seventh of the products, are then removed from ours.
"""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import shelfbridge
from dataset.catalogue import Catalogue
from dataset.io.catalogues import read_catalogue
from recsys.core.arrays import Mask
from recsys.core.text import Tokens, cosine_tf_idf

TOP = 20
_STOCKED, _REMOVED = 0.7, 1 / 7
_FILLERS = ["New", "Genuine", "Official", "Bestseller"]


@dataclass(frozen=True)
class Case:
    ours: pd.DataFrame
    theirs: pd.DataFrame
    removed: set[str]
    carried: set[str]


def make_case(whole: Catalogue, rng: np.random.Generator) -> Case:
    graph = nx.from_scipy_sparse_array(whole.adjacency)
    communities = nx.community.louvain_communities(graph, resolution=2, seed=0)
    removed = np.zeros(len(whole), dtype=bool)
    for number in rng.permutation(len(communities)):
        if len(communities[number]) >= 30 and removed.mean() < _REMOVED:
            removed[list(communities[number])] = True
    in_ours, in_theirs = rng.random((2, len(whole))) < _STOCKED
    in_ours &= ~removed
    our_ids, their_ids = (
        dict(zip(whole.ids, (f"{prefix}{n}" for n in rng.permutation(len(whole))), strict=True))
        for prefix in "ot"
    )

    def shop(keep: Mask, ids: dict[str, str]) -> pd.DataFrame:
        products = whole.subset(keep).to_frame()
        return products.assign(
            id=products["id"].map(ids),
            related=[[ids[target] for target in targets] for targets in products["related"]],
        )

    theirs = shop(in_theirs, their_ids)
    theirs["title"] = [_reworded(title, rng) for title in theirs["title"]]
    named = whole.ids.map(their_ids)
    return Case(shop(in_ours, our_ids), theirs, set(named[removed]), set(named[in_ours]))


def _reworded(title: str, rng: np.random.Generator) -> str:
    """One word of a long title dropped, its end moved to the front, and a word added."""
    words = title.split()
    if len(words) > 4:
        del words[rng.integers(1, len(words))]
    cut = rng.integers(len(words) // 2, len(words) + 1)
    return " ".join([*words[cut:], *words[:cut], rng.choice(_FILLERS)])


def most_linked(case: Case) -> list[str]:
    links = case.theirs[["id", "related"]].explode("related").dropna()
    counts = pd.concat([links["id"], links["related"]]).value_counts()
    return list(counts.reindex(case.theirs["id"], fill_value=0).nlargest(TOP).index)


def least_similar(case: Case) -> list[str]:
    both = pd.concat([case.ours, case.theirs])
    words = Tokens.words(both["title"] + " " + both["description"], stem=True, drop_stop_words=True)
    vectors = cosine_tf_idf(words.counts())
    best = (vectors[len(case.ours) :] @ vectors[: len(case.ours)].T).max(axis=1).toarray()
    return list(case.theirs["id"].iloc[np.argsort(best, kind="stable")[:TOP]])


def main(path: Path, ranker: Path, seeds: list[int]) -> None:
    rows = []
    for seed in seeds:
        linked = make_case(read_catalogue(path), np.random.default_rng(seed))
        unlinked = replace(linked, theirs=linked.theirs.assign(related="", related_kinds=""))
        for name, case in (("with their links", linked), ("without", unlinked)):
            found = shelfbridge.gaps(case.ours, case.theirs, ranker=ranker)["id"]
            tops = {
                "gaps": found[:TOP],
                "most linked": most_linked(case),
                "least similar": least_similar(case),
            }
            shares = {method: len(case.removed & set(top)) / TOP for method, top in tops.items()}
            rows.append(
                {
                    "rival": name,
                    **shares,
                    "carried": found.isin(case.carried).mean(),
                    "rows": len(found),
                }
            )
    print(pd.DataFrame(rows).groupby("rival").mean().round(3))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), [int(seed) for seed in sys.argv[3:]] or [0, 1])
