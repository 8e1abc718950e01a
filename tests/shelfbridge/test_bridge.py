"""`bridge` through the commands: its encoder, its ranker and its filters."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import shelfbridge
from dataset.catalogue import Catalogue
from recsys.methods.bridge import pretraining
from shelfbridge.cli import app
from shelfbridge.defaults import DEFAULT_ENCODER
from shelfbridge.demo.products import made_up_products
from shelfbridge.demo.server import serving, static_site
from shelfbridge.encoding.encoder import CachedEncoder
from shelfbridge.encoding.model import SentenceModel, model_files
from tests.support.commands import run
from tests.support.encoder import real_encoder

SHOP = Catalogue.from_products("made up", made_up_products(per_category=40)).to_frame()
OURS, THEIRS = SHOP[::2], SHOP[1::2]


@pytest.fixture(scope="module")
def model():
    return model_files(real_encoder())


def test_the_encoder_links_products_that_share_no_word(model):
    ours = pd.DataFrame({"id": list("abc"), "title": ["Sofa", "Trainers", "Spectacles"]})
    theirs = pd.DataFrame({"id": list("xyz"), "title": ["Eyeglasses", "Couch", "Running shoes"]})
    links = shelfbridge.link(ours, theirs, top=1, encoder=DEFAULT_ENCODER)
    assert list(links["right_id"]) == ["y", "z", "x"]


def test_only_new_texts_are_embedded(model, monkeypatch):
    first = CachedEncoder(DEFAULT_ENCODER)(["red scarf", "", "red scarf"])
    embedded, embed = [], SentenceModel.embed
    monkeypatch.setattr(
        SentenceModel, "embed", lambda m, texts: embedded.extend(texts) or embed(m, texts)
    )
    second = CachedEncoder(DEFAULT_ENCODER)(["blue hat", "red scarf"])
    np.testing.assert_array_equal(first[0], second[1])
    assert "blue hat" in embedded
    assert "red scarf" not in embedded


def test_a_folder_is_an_encoder_too(model):
    Path("mine").mkdir()
    for file in model:
        shutil.copy(file, Path("mine", file.name))
    np.testing.assert_array_equal(
        *(CachedEncoder(name)(["hat"]) for name in ("mine", DEFAULT_ENCODER))
    )
    Path("mine/model.onnx").write_text("broken")
    with pytest.raises(shelfbridge.InputError, match=r"cannot run .*--encoder none"):
        CachedEncoder("mine")(["hat"])


def test_an_encoder_that_cannot_be_had_stops_the_command(monkeypatch, tmp_path):
    shelfbridge.export(OURS, out="ours.csv")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    with serving(static_site({})) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub)
        done = run(
            "shelfbridge", "link", "ours.csv", "ours.csv", "--encoder", "no/such", "--out", "o.csv"
        )
    assert done.returncode == 1
    assert "--encoder none" in done.stderr.splitlines()[-1]
    assert not Path("o.csv").exists()


def test_a_trained_ranker_is_used(monkeypatch):
    for name in ("FIRST_PASS", "SECOND_PASS"):
        monkeypatch.setattr(pretraining, name, replace(getattr(pretraining, name), steps=50))
    shelfbridge.export(SHOP[:40], out="shop.csv")
    command = ["train", "shop.csv", "--min-products", "10", "--out", "mine.npz"]
    assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0
    mine, shipped = (shelfbridge.link(OURS, THEIRS, top=1, ranker=r) for r in ("mine.npz", None))
    assert not np.allclose(mine["score"], shipped["score"])


def test_min_score_filters():
    links = shelfbridge.link(OURS, THEIRS, top=5)
    bar = links["score"].median()
    expected = links[links["score"] >= bar].reset_index(drop=True)
    pd.testing.assert_frame_equal(shelfbridge.link(OURS, THEIRS, top=5, min_score=bar), expected)


def test_a_category_narrows_only_the_shop_that_has_it():
    theirs = THEIRS.assign(categories="Kleider")
    links = shelfbridge.link(OURS, theirs, top=1, categories=["dresses"])
    assert len(links) == 20
    assert links["left_title"].str.endswith("Dress").all()
    assert links["right_title"].str.endswith("Dress").mean() > 0.8


def test_own_orders_stand_in_for_own_links():
    ours = OURS.assign(related="", related_kinds="")
    baskets = [
        (f"{i}-{n}", item)
        for i, targets in OURS[["id", "related"]].to_numpy()
        for n in range(3)
        for item in (i, *targets)
    ]
    orders = pd.DataFrame(baskets, columns=["customer", "item"])
    assert not shelfbridge.link(ours, THEIRS, top=3)["reason"].str.contains("we show ours").any()
    assert (
        shelfbridge.link(ours, THEIRS, top=3, orders=orders)["reason"]
        .str.contains("we show ours")
        .any()
    )


def test_a_damaged_cache_is_named(model):
    Path("cache").mkdir()
    Path("cache/embeddings.db").write_text("cut short by a full disk")
    with pytest.raises(shelfbridge.InputError, match=r"embeddings.db .* may be deleted"):
        CachedEncoder(DEFAULT_ENCODER)(["hat"])
