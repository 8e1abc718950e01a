import hashlib
import json
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import shelfbridge
from dataset.io.graphs import read_graphs
from recsys.evaluation.partition import partition_by_brand
from tests.support.commands import succeeds

SHOP = pd.DataFrame(
    {
        "id": ["007", "1E5", "NA", "<x>", "y", "z"],
        "title": ["=Mug", "Jug & \x01", "Bowl", "Cup", "Pot", "Pan"],
        "brand": ["Levi's®", "LEVI'S", "B", "", "B", "C"],
        "price": [1.5, None, 2, 3, 4, 5],
        "categories": "Tops/<b>[Sale]",
        "related": ["NA|1E5|gone", "007", "1E5", "y", "", ""],
    }
)
EDGES = {frozenset(edge) for edge in [("007", "NA"), ("007", "1E5"), ("NA", "1E5"), ("<x>", "y")]}
OPTIONS = {"min_products": 2, "formats": ["csv", "graphml", "npz"], "partitions": 3, "note": "CC0"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    shelfbridge.export(SHOP, out=folder / "shop.csv")
    shelfbridge.build(folder / "shop.csv", out=folder / "graphs", **OPTIONS)
    return folder / "graphs"


@pytest.fixture
def graph(built):
    return next(built.glob("001-*"))


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def test_pandas_and_networkx_load_every_format(graph):
    arrays = np.load(graph / "edge_index.npz")
    assert (arrays["edge_index"].shape, arrays["num_nodes"]) == ((2, 8), 6)
    assert arrays["ids"].tolist() == pd.read_parquet(graph / "products.parquet")["id"].tolist()
    graphml = nx.read_graphml(graph / "graph.graphml")
    for loaded in (
        nx.from_pandas_edgelist(pd.read_parquet(graph / "edges.parquet")),
        nx.from_pandas_edgelist(pd.read_csv(graph / "edges.csv", dtype=str, na_filter=False)),
        nx.Graph(arrays["ids"][arrays["edge_index"]].T.tolist()),
        graphml,
    ):
        assert set(map(frozenset, loaded.edges)) == EDGES
    assert (len(graphml), graphml.nodes["007"]["price"]) == (6, 1.5)
    ranked = pd.read_parquet(graph / "links.parquet").query("source == '007'")
    assert ranked[["target", "rank"]].to_numpy().tolist() == [["NA", 1], ["1E5", 2]]


def test_fixed_partitions_are_the_experiments_and_split_no_brand(built, graph):
    sides = pd.read_parquet(graph / "partitions.parquet").pivot(
        index="seed", columns="id", values="side"
    )
    assert (sides["007"] == sides["1E5"]).all()
    (catalogue,) = read_graphs(built).graphs
    for seed in range(3):
        cut = partition_by_brand(catalogue, np.random.default_rng(seed))
        assert (sides.loc[seed] == "right").tolist() == cut.on_right.tolist()


def test_the_card_and_the_manifest(built):
    card = (built / "README.md").read_text(encoding="utf-8")
    assert r"[Tops/\<b > \[Sale\]](001-tops-b-sale) | 6 | 3 | 4 | 75.0% | 3 | 50.0% | 1 |" in card
    assert "Links dropped to an unknown product: 1." in card
    assert "CC0" in card
    assert str(built.parent) not in card
    files = {path.as_posix(): content for path, content in contents(built).items()}
    manifest = json.loads(files.pop("manifest.json"))
    assert manifest["sha256"] == {n: hashlib.sha256(c).hexdigest() for n, c in files.items()}
    assert files["degrees.png"].startswith(b"\x89PNG")


def test_another_process_builds_the_same_bytes(built):
    options = ["--min-products", 2, "--format", "npz,csv", "--format", "graphml", "--partitions", 3]
    succeeds("build", built.parent / "shop.csv", "--out", "again", *options, "--note", "CC0")
    assert contents("again") == contents(built)


def test_a_stored_shop_is_dated_and_has_the_checksum_of_its_export(built):
    shelfbridge.import_catalogues(built.parent / "shop.csv", shop="s")
    shelfbridge.build("s", out="stored", **OPTIONS)
    ours, theirs = (json.loads((f / "manifest.json").read_bytes()) for f in (Path("stored"), built))
    assert ours["sources"] == [f"import shop.csv, {shelfbridge.status()['started_at'].item():%F}"]
    assert ours["source_sha256"] == theirs["source_sha256"]
    assert ours["sha256"] | {"README.md": ""} == theirs["sha256"] | {"README.md": ""}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"formats": ["gexf"]}, "choose from"),
        ({"depth": -1}, "--depth must be 0 or more"),
        ({"partitions": -1}, "--partitions must be"),
        ({"kinds": ["upsell"]}, "its kinds: also_shopped"),
    ],
)
def test_a_bad_option_writes_nothing(options, cause):
    with pytest.raises(shelfbridge.InputError, match=cause):
        shelfbridge.build(SHOP, out="graphs", **options)
    assert not list(Path().iterdir())
