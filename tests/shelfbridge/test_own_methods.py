"""A user's own object as a method, on a made-up shop."""

import json
import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from typer.testing import CliRunner

import shelfbridge
from recsys.evaluation.metrics import METRICS
from recsys.methods.smoothed import Smoothed
from shelfbridge.cli import app
from tests.support.catalogues import random_catalogue

SHOP = random_catalogue(60, seed=0).to_frame()
QUICK = {"min_products": 10, "seeds": 2, "jobs": 1}


def experiment(methods, **options):
    return shelfbridge.experiment(SHOP, methods=methods, **QUICK | options).set_index("method")


@dataclass
class Near:
    """In the made-up shop, each product links to the one before it."""

    step: int = 1
    form: str = "dense"

    def score(self, left, right):
        ours, theirs = (shop.ids.str[1:].astype(int).to_numpy() for shop in (left, right))
        near = abs(ours[:, None] - theirs) == self.step
        if self.form == "table":
            rows, columns = near.nonzero()
            ids = {"left_id": left.ids.array[rows], "right_id": right.ids.array[columns]}
            return pd.DataFrame(ids).assign(score=1)
        return {"dense": near, "sparse": sparse.csr_matrix(near), "negative": near - 5.0}[self.form]


class Gives:
    def __init__(self, result):
        self.result = result

    def score(self, left, right):
        return self.result(left, right)


def test_every_form_of_result_gives_the_same_links():
    table = experiment(Near(), sweep={"form": ["dense", "sparse", "negative", "table"]})
    assert list(table["precision"]) == [1] * 4
    assert table["recall"].nunique() == 1


def test_a_table_may_choose_its_own_links():
    def first_only(left, right):
        table = Near(form="table").score(left, right)
        return table.assign(chosen=table.index == 0)

    table = experiment([Gives(first_only), Near(form="table")], seeds=1)
    cut = shelfbridge.partition(random_catalogue(60, seed=0))
    assert table.loc["Gives", "recall"] == 1 / cut.lost.nnz
    assert table["ndcg"].nunique() == 1


@pytest.mark.parametrize(
    ("methods", "labels"),
    [
        ("latent", ["latent"]),
        (Smoothed(), ["Smoothed"]),
        (["content", Near(), "content"], ["content", "Near"]),
        ([Near(1), Near(2), Near(2)], ["Near (step=1)", "Near (step=2)", "Near (step=2) #2"]),
        ([Near(np.inf), Near(np.nan)], ["Near (step=inf)", "Near (step=nan)"]),
        ({"ours": Near(), "theirs": "content"}, ["ours", "theirs"]),
    ],
)
def test_methods_are_labelled_in_their_order(methods, labels):
    assert list(experiment(methods, seeds=1).index) == labels


def test_a_method_keeps_nothing_between_cuts_and_spoils_nothing_for_others():
    seeds = []

    class Greedy(Near):
        def score(self, left, right, seed):
            assert not hasattr(self, "seen")
            self.seen = True
            seeds.append(seed)
            scores = super().score(left, right)
            left.products["id"] = "gone"
            return scores

    table = experiment([Greedy(), Near()], seed=4)
    assert seeds == [4, 5]
    assert list(table.loc["Greedy", METRICS]) == list(table.loc["Near", METRICS])


def test_a_sweep_equals_separate_runs_and_is_recorded():
    table = experiment([Near(), "content"], sweep={"step": np.array([2, 1])}, out="results")
    assert list(table.index) == ["Near (step=2)", "Near (step=1)", "content"]
    assert list(table["step"].dropna()) == [2, 1]
    assert list(table.iloc[0][METRICS]) == list(experiment(Near(2)).iloc[0][METRICS])
    recorded = json.loads(Path("results/manifest.json").read_text())["methods"]
    assert recorded["Near (step=2)"] == {"step": 2, "form": "dense"}
    assert Path("results/sweep.png").read_bytes().startswith(b"\x89PNG")
    assert not Path("results/calibration.csv").exists()


def test_a_sweep_runs_the_constructor_and_never_drops_what_was_fitted_since():
    class Derived(Near):
        def __init__(self, half=1, **others):
            super().__init__(step=2 * half, **others)
            self.half, self.weights = half, np.zeros(3)

    table = experiment([Derived(), Near(4)], sweep={"half": [2]}, seeds=1)
    assert list(table.loc["Derived", METRICS]) == list(table.loc["Near", METRICS])
    fitted = Derived()
    fitted.weights += 1
    for method, lost in ((fitted, "weights"), (Derived(form="table"), "form")):
        with pytest.raises(shelfbridge.InputError, match=f"would lose its {lost}"):
            experiment(method, sweep={"half": [2]})


def test_the_command_sweeps_every_combination():
    shelfbridge.export(SHOP, out="shop.csv")
    command = ["experiment", "shop.csv", "--min-products=10", "--seeds=2", "--jobs=1"]
    command += ["--method=content", "--sweep=beta=0,1"]
    printed = CliRunner().invoke(app, [*command, "--sweep=content.stem=true,false"]).stdout
    assert printed.count("content (beta=") == 4
    assert "content (beta=1.0, stem=False)" in printed
    assert " best" in printed


def test_only_trials_with_probabilities_are_calibrated():
    class Sometimes(Smoothed):
        def scores_are_probabilities(self, left, right):
            return len(left) == size

    size = len(shelfbridge.partition(random_catalogue(60, seed=0), seed=1).left)
    experiment(Sometimes(degree_power=1), out="results")
    predicted = pd.read_csv("results/counts.csv")["predicted"]
    assert pd.read_csv("results/calibration.csv")["links"].sum() == predicted[1]


@pytest.mark.parametrize(
    ("methods", "options", "cause"),
    [
        (Near, {}, r"give an instance, Near\(\)"),
        (len, {}, "has score"),
        ({"ours": "one-model"}, {}, "sees the lost links"),
        (Gives(threading.Lock()), {}, "cannot be copied"),
        (Gives(lambda *_: None), {}, "Gives.score: gave NoneType, not a matrix"),
        (Gives(lambda *_: np.ones((2, 3))), {}, r"is \(2, 3\), and left by right is"),
        (Gives(lambda a, b: np.full((len(a), len(b)), np.nan)), {}, "NaN"),
        (Gives(lambda a, b: Near(form="table").score(b, a)), {}, "of the other side"),
        (Near(), {"sweep": {"stpe": [1]}}, "choose from form, step"),
        ("content", {"sweep": {"stem": "true,often"}}, "content.stem cannot be often"),
        (Near(), {"sweep": {"step": 1}}, "a list of values"),
        (Near(), {"sweep": {"seed": [1]}}, "use --seed"),
        (Near(), {"sweep": {"step": [1]}, "parameters": {"step": 2}}, "both set and swept"),
    ],
)
def test_a_mistake_is_named(methods, options, cause):
    with pytest.raises(shelfbridge.InputError, match=cause):
        experiment(methods, **options)
