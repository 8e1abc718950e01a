"""How well and how fast `match` finds the same product, beside Splink and character tf-idf.

    python -m benchmarks.matching [FOLDER...] [--seeds 0 1 2] [--sizes 20000 100000] [--no-peer]

Each FOLDER is a pair of shops as `benchmarks.matcher_training` reads them. Real shops overlap only
in part, so each seed removes the left product of a third of the true pairs and the right product
of another third. Counts are pooled over the seeds. A held-out model is trained on all other
folders. Times are of whole commands, on made-up shops of each size.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.baselines import character_matches
from benchmarks.made_up_shops import made_up_shops
from benchmarks.matcher_training import LabelledShops, made_up_examples, real_examples
from benchmarks.measuring import of_command, of_python
from recsys.matching import PAIR, match
from recsys.matching.model import Model
from recsys.matching.training import TrainingParameters

ROUNDS, QUESTIONS = 4, 25
SPLINK_THRESHOLDS = (0.01, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 0.99)
TIMED_SEED = 1131
"""Of made-up shops that have model codes, descriptions, brands and prices."""


def is_true(pairs: pd.DataFrame, same: pd.DataFrame) -> np.ndarray:
    return pd.MultiIndex.from_frame(pairs[PAIR]).isin(pd.MultiIndex.from_frame(same[PAIR]))


def accuracy(found: Sequence[pd.DataFrame], truths: Sequence[pd.DataFrame]) -> dict[str, float]:
    correct = sum(is_true(*both).sum() for both in zip(found, truths, strict=True))
    marked, true = sum(map(len, found)), sum(map(len, truths))
    return {"F1": 2 * correct / (marked + true), "precision": correct / max(marked, 1)}


def matched(shops: LabelledShops, model: Model | None, rounds: int = 0) -> pd.DataFrame:
    """The `same` pairs, after so many rounds of questions that the labels answer."""
    matches, answers = match(shops.left, shops.right, model=model), []
    for _ in range(rounds):
        asked = matches.questions.to_frame(shops.left, shops.right)[:QUESTIONS]
        verdicts = np.where(is_true(asked, shops.same), "accept", "reject")
        answers.append(asked.assign(relation="same", verdict=verdicts))
        matches = match(shops.left, shops.right, pd.concat(answers), model)
    return matches.same.to_frame(shops.left, shops.right)


def figures(
    samples: Sequence[LabelledShops], held_out: Model, peer: bool
) -> Iterator[tuple[str, float]]:
    truths = [shops.same for shops in samples]
    for name, model in {"held out": held_out, "shipped": None}.items():
        found = [matched(shops, model) for shops in samples]
        confident = [pairs[pairs["score"] >= 0.9] for pairs in found]
        answered = [matched(shops, model, ROUNDS) for shops in samples]
        yield from ((f"{name}: {key}", value) for key, value in accuracy(found, truths).items())
        yield f"{name}: precision from 0.9", accuracy(confident, truths)["precision"]
        yield f"{name}: F1 after {ROUNDS * QUESTIONS} answers", accuracy(answered, truths)["F1"]
    frames = [(shops.left.products, shops.right.products) for shops in samples]
    found = [character_matches(*both).query("relation == 'same'") for both in frames]
    yield "character tf-idf: F1", accuracy(found, truths)["F1"]
    if peer:
        from benchmarks.splink_peer import splink_matches

        scored = [splink_matches(*both) for both in frames]
        cuts = ([pairs[pairs["score"] >= least] for pairs in scored] for least in SPLINK_THRESHOLDS)
        yield "Splink, at its best threshold: F1", max(accuracy(c, truths)["F1"] for c in cuts)


def print_accuracy(folders: Sequence[Path], seeds: Sequence[int], peer: bool) -> None:
    wholes = [LabelledShops.read(folder) for folder in folders]
    examples, table = real_examples(wholes) + made_up_examples(), {}
    for whole in wholes:
        held_out = TrainingParameters().train([e for e in examples if e.source != whole.name])
        samples = [whole.partly_overlapping(seed) for seed in seeds]
        table[whole.name] = dict(figures(samples, held_out, peer))
    by_pair = pd.DataFrame(table)
    print(by_pair.assign(mean=by_pair.mean(axis=1)).round(3).to_string(), flush=True)


def print_speed(size: int, peer: bool) -> None:
    *shops, same = made_up_shops(size, TIMED_SEED)
    with TemporaryDirectory() as folder:
        left, right, out = (Path(folder, f"{name}.csv") for name in ("left", "right", "out"))
        for shop, path in zip(shops, (left, right), strict=True):
            shop.to_csv(path, index=False)
        runs = {"match": lambda: of_command("match", left, right, "--out", out)}
        if peer:
            runs["Splink"] = lambda: of_python("-m", "benchmarks.splink_peer", left, right, out)
        for name, run in runs.items():
            usage, found = run(), pd.read_csv(out).query("score >= 0.5")
            print(f"{size:,} a side, {name:7}{usage}  F1 {accuracy([found], [same])['F1']:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--sizes", type=int, nargs="*", default=[20_000, 100_000])
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    if options.folders:
        print_accuracy(options.folders, options.seeds, not options.no_peer)
    for size in options.sizes:
        print_speed(size, not options.no_peer)


if __name__ == "__main__":
    main()
