"""Splink on two catalogues: `python -m benchmarks.splink_peer LEFT RIGHT OUT`.

It follows Splink's advice for names made of words: block on the rarest tokens, compare by the
frequencies of the shared ones, estimate u by sampling, and m by two rounds of expectation
maximisation. Splink's docs warn that it is at its best with several uncorrelated columns.
"""

import math
import re
import sys
from collections import Counter

import pandas as pd
import splink.comparison_library as library
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

_RARE = ["rare_1", "rare_2", "rare_3"]
_SHARED = "list_sum(list_transform(list_intersect(tokens_l, tokens_r), lambda token: token.weight))"


def splink_matches(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    """Each other's likeliest: `left_id`, `right_id` and a probability, `score`."""
    shops = _prepared(left, right)
    filled = [
        name for name in ("brand", "size", "price") if all(s[name].notna().any() for s in shops)
    ]
    price = [f"abs(ln(price_l / price_r)) < {gap}" for gap in (0.05, 0.2, 0.5)]
    overlap = [f"2 * {_SHARED} > {share / 10} * (weight_l + weight_r)" for share in range(9, 1, -1)]
    comparisons = {
        "brand": library.ExactMatch("brand").configure(term_frequency_adjustments=True),
        "size": library.ExactMatch("size").configure(term_frequency_adjustments=True),
        "price": _levels("price", price),
    }
    settings = SettingsCreator(
        link_type="link_only",
        unique_id_column_name="id",
        blocking_rules_to_generate_predictions=[
            block_on("title"),
            *(f"l.{ours} = r.{theirs}" for ours in _RARE[:2] for theirs in _RARE[:2]),
            block_on("rare_3", "first"),
        ],
        comparisons=[
            _levels("tokens", overlap),
            library.ArrayIntersectAtSizes("numbers", [2, 1]),
            *(comparisons[name] for name in filled),
        ],
    )
    database = DuckDBAPI()
    tables = [
        database.register(shop, dataset_display_name=n) for shop, n in zip(shops, "lr", strict=True)
    ]
    linker = Linker(tables, settings, log_level=None)
    training = linker.training
    training.estimate_probability_two_random_records_match(
        [block_on("rare_1", "rare_2")], recall=0.6
    )
    training.estimate_u_using_random_sampling(max_pairs=1e6, seed=0)
    for rule in (block_on("rare_1"), block_on("rare_2", "first")):
        training.estimate_parameters_using_expectation_maximisation(rule)
    pairs = linker.inference.predict(threshold_match_probability=0.01).as_pandas_dataframe()
    pairs = pairs.sort_values(["match_weight", "id_l", "id_r"], ascending=False)
    mutual = pairs[~pairs["id_l"].duplicated() & ~pairs["id_r"].duplicated()]
    names = {"id_l": "left_id", "id_r": "right_id", "match_probability": "score"}
    return mutual.rename(columns=names)[list(names.values())]


def _levels(column: str, conditions: list[str]) -> dict[str, object]:
    missing = {"sql_condition": f"{column}_l IS NULL OR {column}_r IS NULL", "is_null_level": True}
    levels = [missing, *({"sql_condition": condition} for condition in [*conditions, "ELSE"])]
    return {"output_column_name": column, "comparison_levels": levels}


def _prepared(*shops: pd.DataFrame) -> list[pd.DataFrame]:
    titles = [
        shop["title"].str.lower().str.replace(r"(?<=\w)[-/.](?=\w)", "", regex=True)
        for shop in shops
    ]
    words = [[list(dict.fromkeys(re.findall(r"\w+", title))) for title in own] for own in titles]
    counts = [Counter(word for title in own for word in title) for own in words]
    uses, total = counts[0] + counts[1], sum(map(len, shops))
    token = {word: {"word": word, "weight": math.log(total / n)} for word, n in uses.items()}
    in_both = counts[0].keys() & counts[1].keys()
    prepared = []
    for shop, own, own_titles in zip(shops, words, titles, strict=True):
        rarest = [sorted(in_both.intersection(title), key=lambda w: (uses[w], w)) for title in own]
        text = shop.reindex(columns=["brand", "size"]).astype("str")
        price = pd.to_numeric(shop.reindex(columns=["price"])["price"]).astype(float)
        columns = {
            "id": shop["id"].array,
            "title": own_titles.array,
            "first": [title[0] if title else None for title in own],
            "tokens": [[token[word] for word in title] or None for title in own],
            "weight": [sum(token[word]["weight"] for word in title) for title in own],
            "numbers": [re.findall(r"\d+", title) or None for title in own_titles],
            "price": price.where(price > 0).array,
            **{name: text[name].str.lower().replace("", None).array for name in text},
            **{name: [(r[n:] or [None])[0] for r in rarest] for n, name in enumerate(_RARE)},
        }
        prepared.append(pd.DataFrame(columns))
    return prepared


if __name__ == "__main__":
    *catalogues, out = sys.argv[1:]
    splink_matches(*(pd.read_csv(path, dtype=str) for path in catalogues)).to_csv(out, index=False)
