"""From the counts of every category, seed and method to Table 1, with intervals and tests."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from recsys.core.arrays import Floats
from recsys.evaluation.metrics import COUNTS, METRICS, metrics_from
from recsys.evaluation.one_model import ONE_MODEL

CONFIDENCE = 0.95
TESTED = {"f1": "lost", "f1_2": "lost", "ndcg": "queries", "ndcg_directed": "queries_directed"}
"""Each with the count of what there was to find."""


def results_table(counts: pd.DataFrame) -> pd.DataFrame:
    """A row for each method: `summarise`, and each `TESTED` metric's p-value as `_p`."""
    table = summarise(counts, ["method"])
    contenders = table[table["method"].map(is_contender)].set_index("method")
    if (unit := sampling_unit(counts)) is None or len(contenders) < 2:
        return table
    for metric, relevant in TESTED.items():
        # Where there is nothing to find, a metric is undefined and not a tie.
        by_trial = metrics_from(counts[counts[relevant] > 0].set_index([unit, "method"]))
        samples = by_trial[metric].groupby([unit, "method"]).mean().unstack()
        best = str(contenders[metric].idxmax())
        p_values = against_best(samples.reindex(columns=contenders.index), best)
        table[f"{metric}_p"] = table["method"].map(p_values)
    return table


def is_contender(method: str) -> bool:
    """All but `one-model`, with whichever parameters: it sees the lost links."""
    return method.partition(" ")[0] != ONE_MODEL


def summarise(counts: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Table 1: within a seed, counts are pooled and then divided; over seeds, the mean is taken.

    With several seeds each metric also gets a Student's t interval, as `_low` and `_high`.
    """
    pooled = counts.groupby([*by, "seed"], sort=False)[COUNTS].sum()
    over_seeds = metrics_from(pooled).groupby(level=by, sort=False)
    table = over_seeds.mean()
    if (seeds := counts["seed"].nunique()) > 1:
        margins = over_seeds.sem() * stdtrit(seeds - 1, (1 + CONFIDENCE) / 2)
        for metric in METRICS:
            table[f"{metric}_low"] = (table[metric] - margins[metric]).clip(lower=0)
            table[f"{metric}_high"] = (table[metric] + margins[metric]).clip(upper=1)
    return table.reset_index()


def sampling_unit(counts: pd.DataFrame) -> str | None:
    """What the paired test takes as independent.

    Seeds cut the same graph again, so counting them would make any difference significant in the
    end. They serve only for a lone category, and then the test speaks of that graph alone.
    """
    scored = counts[counts["lost"] > 0]
    return next((unit for unit in ("category", "seed") if scored[unit].nunique() > 1), None)


def against_best(samples: pd.DataFrame, best: str) -> pd.Series:
    """For each column, the p-value of a paired t-test that it is as good as the `best` one.

    The best was picked from these same figures, so Holm's correction runs over all pairs of
    columns, not only over the pairs that are reported. Wilcoxon's test would need more rows than
    most shops have categories: with five, it can never reach 0.05.
    """
    if len(samples) < 2:
        return pd.Series(1.0, samples.columns)
    values, leader = samples.to_numpy(float), list(samples.columns).index(best)
    first, second = np.array(list(combinations(range(values.shape[1]), 2))).T
    differences = values[:, first] - values[:, second]
    # Where all differences are equal t is undefined, and the sign test stands in.
    varies = np.ptp(differences, axis=0) > 1e-12
    p_values = np.where(np.isclose(differences[0], 0), 1, 0.5 ** (len(values) - 1))
    p_values[varies] = _t_test(differences[:, varies])
    adjusted = np.ones((values.shape[1],) * 2)
    adjusted[first, second] = adjusted[second, first] = holm(p_values)
    is_behind = samples.mean() < samples[best].mean()
    return pd.Series(adjusted[leader], samples.columns).where(is_behind, 1.0)


def _t_test(differences: Floats) -> Floats:
    """Two-sided, for each column. Importing `scipy.stats` takes longer than a small experiment."""
    errors = differences.std(axis=0, ddof=1) / np.sqrt(len(differences))
    return 2 * stdtr(len(differences) - 1, -abs(differences.mean(axis=0) / errors))


def holm(p_values: Floats) -> Floats:
    """Adjusted so that the chance of any false rejection is at most the level that they meet."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)
