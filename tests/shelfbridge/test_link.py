from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import shelfbridge
from recsys.methods import RECOMMENDERS
from tests.support.commands import error_of, succeeds

LEFT = """id,title,brand,gtin,related
007,Red wool scarf,Alder,,7
7,Leather boots,Alder,012345678905,
8,Steel watch,Esker,4006381333931,8|gone
"""
RIGHT = """id,title,brand,gtin,related
007,Hiking boots in leather,Corvo,0012345678905,7
7,red  WOOL scarf,ALDER®,,
8,Steel watch,Esker,4006381333948,
"""


@pytest.fixture(autouse=True)
def files():
    Path("left.csv").write_text(LEFT)
    Path("right.csv").write_text(RIGHT)


def test_two_files_need_no_database():
    succeeds("link", "left.csv", "right.csv", "--method", "content", "--top", 1, "--out", "out.csv")
    links = pd.read_csv("out.csv", dtype=str)
    assert links[["left_id", "right_id", "relation"]].to_numpy().tolist() == [
        ["007", "7", "same"],
        ["7", "007", "same"],
        ["8", "8", "unsure"],
    ]
    assert links.loc[1, ["left_title", "right_title"]].tolist() == [
        "Leather boots",
        "Hiking boots in leather",
    ]
    assert not Path("shelfbridge.db").exists()


def test_files_shops_and_frames_are_one_kind_of_source():
    succeeds("import", "left.csv", "--shop", "ours")
    assert "products 3, brands 2" in succeeds("status").stdout
    succeeds("export", "ours", "--out", "ours.parquet")
    expected = shelfbridge.link("left.csv", "right.csv")
    for source in ("ours", "ours.parquet", shelfbridge.export("ours")):
        pd.testing.assert_frame_equal(shelfbridge.link(source, "right.csv"), expected)


@pytest.mark.parametrize("method", RECOMMENDERS)
def test_every_method_is_offered_and_ranks(method):
    assert len(shelfbridge.link("left.csv", "right.csv", method=method, top=2)) == 6


class TitleLength:
    def __init__(self, sign=-1):
        self.sign = sign

    def score(self, left, right):
        lengths = (shop.products["title"].str.len().to_numpy() for shop in (left, right))
        return self.sign * (1 + np.abs(np.subtract.outer(*lengths)))


@pytest.mark.parametrize(("parameters", "best"), [({}, "8"), ({"sign": 1}, "007")])
def test_a_method_may_be_the_users_own(parameters, best):
    links = shelfbridge.link(
        "left.csv", "right.csv", method=TitleLength(), parameters=parameters, top=1
    )
    assert links.set_index("left_id")["right_id"]["8"] == best


def test_the_help_names_every_method():
    help_text = "".join(succeeds("link", "--help").stdout.split())
    assert all(method in help_text for method in RECOMMENDERS)


def test_a_printed_title_stays_text():
    Path("left.csv").write_text(LEFT.replace("Red wool", "[/bold]\x1b[2J wool"))
    printed = succeeds("link", "left.csv", "right.csv").stdout
    assert "[/bold]" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("left", "options", "cause"),
    [
        ("id,title\n", {}, "holds no products"),
        ("id,title\n1,\n", {"method": "content"}, "content needs text"),
        ("id,title,related\n1,Boots,1|9\n", {"method": "latent"}, "latent needs links"),
        ("id,title\n1,Teapot\n", {"method": "content"}, "nothing in common"),
        (LEFT, {"method": "one-model"}, "'one-model' is not a method here"),
        (LEFT, {"min_score": 50}, "from 0 to 1"),
        (LEFT, {"categories": ["Hats"]}, "has a category 'Hats'"),
        (LEFT, {"ranker": "right.csv"}, "is not a ranker"),
        (LEFT, {"encoder": "."}, "--encoder none"),
        (LEFT, {"top": 0}, "top must be 1 or more"),
        (LEFT, {"parameters": {"gamma": 1}}, "'gamma' is not a parameter"),
        (LEFT, {"method": "content", "parameters": {"beta": "nan"}}, "content.beta cannot be nan"),
        (LEFT, {"out": "left.csv"}, "one of the inputs"),
        (LEFT, {"out": "links.txt"}, "must end in one of"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(left, options, cause):
    Path("left.csv").write_text(left)
    with pytest.raises(shelfbridge.InputError, match=cause):
        shelfbridge.link("left.csv", "right.csv", **{"out": "out.csv", **options})
    assert sorted(path.name for path in Path().iterdir()) == ["left.csv", "right.csv"]
    assert Path("left.csv").read_text() == left


def test_the_command_reports_in_one_line():
    assert "missing.csv: no such file" in error_of("link", "missing.csv", "right.csv")
    assert "ours is not a file, and there is no store" in error_of("link", "ours", "right.csv")
    assert "NAME=VALUE" in error_of("link", "left.csv", "right.csv", "--set", "beta")
    assert "left.csv" in error_of("link", "left.csv", "right.csv", "--out", "left.csv/out.csv")


def test_one_bad_file_keeps_the_good_ones_out_too():
    with pytest.raises(shelfbridge.InputError):
        shelfbridge.import_catalogues("left.csv", "missing.csv", shop="ours")
    assert not Path("shelfbridge.db").exists()
