import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import ttest_rel
from sklearn.calibration import calibration_curve
from sklearn.metrics import ndcg_score

from recsys.core.pairs import Pairs
from recsys.evaluation.calibration import calibration
from recsys.evaluation.metrics import COUNTS, count, count_hits, metrics_from
from recsys.evaluation.partition import seeded_partition
from recsys.evaluation.summary import against_best, holm, results_table, summarise
from tests.support.catalogues import awkward_partitions, random_catalogue


def within_two(pairs, graph):
    return sum(v in nx.single_source_shortest_path_length(graph, u, cutoff=2) for u, v in pairs)


@settings(max_examples=80)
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


@settings(max_examples=10)
@given(seed=st.integers(0, 99), links=st.sampled_from([2, 25]))
def test_ndcg_equals_scikit_learns_with_and_without_direction(seed, links):
    cut = seeded_partition(random_catalogue(60, seed, links=links), seed)
    scores = np.random.default_rng(seed).normal(size=cut.lost.shape)
    pairs = Pairs(*np.indices(scores.shape).reshape(2, -1), scores.ravel())
    found = metrics_from(pd.DataFrame([count(pairs, pairs, cut)])).iloc[0]

    shown = set(cut.whole.links[["source", "target"]].itertuples(index=False, name=None))
    forward = np.array([[(u, v) in shown for v in cut.right.ids] for u in cut.left.ids])
    backward = np.array([[(v, u) in shown for v in cut.right.ids] for u in cut.left.ids])
    for metric, truth in (("ndcg", forward | backward), ("ndcg_directed", forward)):
        asked = truth.any(axis=1)
        assert found[metric] == pytest.approx(ndcg_score(truth[asked], scores[asked], k=10))


def test_metrics_by_hand_and_without_predictions():
    rows = [(10, 20, 5, 8, 4, 3, 4, 1, 2), (0, 20, 0, 0, 0, 0, 4, 0, 0)]
    expected = [[0.5, 0.25, 1 / 3, 0.8, 0.2, 0.32, 0.75, 0.5], [0] * 8]
    np.testing.assert_allclose(metrics_from(pd.DataFrame(rows, columns=COUNTS)), expected)


def tally(category, seed, predicted, correct, method="m"):
    """Every metric is `correct / predicted`."""
    values = (predicted, predicted, correct, correct, correct, *(correct, predicted) * 2)
    counts = dict(zip(COUNTS, values, strict=True))
    return {"category": category, "seed": seed, "method": method, **counts}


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


HITS = {"best": [50, 62, 41, 70], "other": [45, 55, 40, 61]}


def p_values(rows):
    return results_table(pd.DataFrame(rows)).set_index("method")["f1_p"].to_dict()


@pytest.mark.parametrize("seeds", [1, 20])
def test_the_test_pairs_categories_so_more_seeds_add_no_samples(seeds):
    rows = [
        tally(category, seed, 100, hits, method)
        for method in HITS
        for category, hits in enumerate(HITS[method])
        for seed in range(seeds)
    ]
    rows += [tally("lost nothing", 0, 0, 0, method) for method in HITS]
    assert p_values(rows) == pytest.approx({"best": 1, "other": ttest_rel(*HITS.values()).pvalue})


def test_a_lone_category_pairs_its_seeds_and_the_ceiling_is_not_the_best():
    hits = HITS | {"one-model (concepts=8)": [90] * 4}
    rows = [tally("a", seed, 100, n, m) for m in hits for seed, n in enumerate(hits[m])]
    expected = [1, ttest_rel(*HITS.values()).pvalue, np.nan]
    np.testing.assert_allclose(list(p_values(rows).values()), expected)
    assert "f1_p" not in results_table(pd.DataFrame(rows).query("seed == 0"))


def test_two_equal_gaps_prove_nothing():
    samples = pd.DataFrame({"best": [1.0, 1.0], "other": [0.0, 0.0]})
    assert list(against_best(samples, "best")) == [1, 0.5]


def test_holm_by_hand():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_equal_methods_are_rarely_called_worse_than_the_luckiest():
    rng = np.random.default_rng(0)
    studies = [pd.DataFrame(rng.normal(size=(8, 6)) + rng.normal(size=(8, 1))) for _ in range(300)]
    false_alarms = [against_best(s, s.mean().idxmax()).min() < 0.05 for s in studies]
    assert np.mean(false_alarms) <= 0.05


def test_calibration_equals_scikit_learns():
    rng = np.random.default_rng(0)
    scores = np.append(rng.random(200) ** 4 / 2, [0, 0.5, 1])
    correct = rng.random(len(scores)) < scores
    table = calibration(pd.DataFrame({"method": "mine", "score": scores, "correct": correct}))
    expected = calibration_curve(correct, scores, n_bins=10, strategy="uniform")
    np.testing.assert_allclose(table[["share_correct", "mean_score"]].T, expected)
    assert table["links"].sum() == len(scores)
    assert list(table["from_score"]) == [0, 0.1, 0.2, 0.3, 0.4, 0.9]
