import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from recsys.evaluation.experiment import summarise
from recsys.evaluation.metrics import COUNTS, count_hits, metrics_from
from tests.support.catalogues import awkward_partitions


def within_two(pairs, graph):
    return sum(v in nx.single_source_shortest_path_length(graph, u, cutoff=2) for u, v in pairs)


@settings(max_examples=200)
@given(partition=awkward_partitions(), seed=st.integers(0, 99), density=st.floats(0, 0.5))
def test_counts_equal_a_breadth_first_search(partition, seed, density):
    left, right = list(partition.left.ids), list(partition.right.ids)
    guesses = np.random.default_rng(seed).random((len(left), len(right))) < density
    predicted = {(left[i], right[j]) for i, j in np.argwhere(guesses)}

    original = nx.Graph()
    original.add_nodes_from(left + right)
    links = partition.whole.links[["source", "target"]].itertuples(index=False)
    original.add_edges_from((u, v) for u, v in links if v in original and u != v)
    lost = {(u, v) for u in left for v in original[u] if v in right}
    rebuilt = original.copy()
    rebuilt.remove_edges_from(lost)
    rebuilt.add_edges_from(predicted)

    assert count_hits(sparse.csr_array(guesses.astype(float)), partition) == {
        "predicted": len(predicted),
        "lost": len(lost),
        "correct": len(predicted & lost),
        "near_lost": within_two(predicted, original),
        "near_predicted": within_two(lost, rebuilt),
    }


def test_metrics_by_hand_and_without_predictions():
    counts = pd.DataFrame([(10, 20, 5, 8, 4), (0, 20, 0, 0, 0)], columns=COUNTS)
    expected = [[0.5, 0.25, 1 / 3, 0.8, 0.2, 0.32], [0] * 6]
    np.testing.assert_allclose(metrics_from(counts), expected)


def tally(category, seed, predicted, correct):
    counts = dict(zip(COUNTS, (predicted, predicted, correct, correct, correct), strict=True))
    return {"category": category, "seed": seed, "method": "m", **counts}


def test_categories_are_pooled_before_dividing():
    table = summarise(pd.DataFrame([tally("a", 0, 10, 10), tally("b", 0, 90, 0)]), ["method"])
    assert table["precision"].item() == pytest.approx(0.1)
    assert "precision_low" not in table


def test_seeds_give_a_mean_and_a_t_interval():
    counts = pd.DataFrame([tally("a", seed, 100, 40 + 10 * seed) for seed in range(3)])
    row = summarise(counts, ["method"]).iloc[0]
    margin = 4.302653 * 0.1 / np.sqrt(3)
    assert [row["f1_low"], row["f1"], row["f1_high"]] == pytest.approx(
        [0.5 - margin, 0.5, 0.5 + margin]
    )
