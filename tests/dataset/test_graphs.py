from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dataset.errors import InputError
from dataset.graph_rules import GraphRules
from dataset.graphs import build_graphs, edge_list, only_kinds
from dataset.io.graphs import (
    GRAPH_FOLDER,
    manifest_of,
    read_graphs,
    subfolders,
    write_graph,
)
from dataset.normalize.brands import brand_key
from dataset.product import FILLER
from tests.support.catalogues import awkward_catalogues, catalogue

SHOP = catalogue(
    {"id": "a", "brand": "A", "categories": ["Tops"], "related": ["b", "a", "gone", "d"]},
    {"id": "b", "brand": "B", "categories": ["Tops", "Sale"], "related": ["a"]},
    {"id": "c", "brand": "B", "categories": ["Tops"], "related": ["b"]},
    {"id": "d", "brand": "Levi's®", "categories": ["Jeans"], "related": ["e"]},
    {"id": "e", "brand": "LEVI’S", "categories": ["Jeans"]},
    {"id": "f", "brand": "A"},
    {"id": "g", "brand": "B"},
)
BUILT = build_graphs(SHOP, GraphRules(min_products=2))
OUT = Path("graphs")


def write_graphs(built, folder):
    with GRAPH_FOLDER.writing(folder, manifest_of(built)) as draft:
        for graph in built.graphs:
            write_graph(graph, draft / subfolders(built)[graph.name], (), None)


def test_a_graph_is_undirected_and_stays_inside_its_category():
    (tops,) = BUILT.graphs
    assert tops.name == "Tops"
    assert edge_list(tops).to_numpy().tolist() == [["a", "b"], ["b", "c"]]


def test_everything_left_out_has_a_reason():
    assert BUILT.categories.set_index("category")["left_out"].to_dict() == {
        "Jeans": "fewer than 2 brands (see --min-brands)",
        "Sale": "fewer than 2 products (see --min-products)",
        "Tops": "",
        "(no category)": "no links between its products",
    }
    assert BUILT.dropped_links == {
        "to an unknown product": 1,
        "from a product to itself": 1,
        "between categories": 1,
        "inside categories that were left out": 1,
    }


@given(shop=awkward_catalogues(), data=st.data())
def test_a_part_has_the_edges_that_networkx_finds(shop, data):
    keep = np.array(data.draw(st.lists(st.booleans(), min_size=len(shop), max_size=len(shop))))
    whole = nx.Graph((s, t) for s, t in shop.links[["source", "target"]].to_numpy() if s != t)
    expected = {tuple(sorted(edge)) for edge in whole.subgraph(shop.ids[keep]).edges}
    assert set(edge_list(shop.subset(keep)).itertuples(index=False)) == expected


def test_filler_makes_no_edge_unless_it_is_asked_for():
    shop = catalogue(
        {"id": "a", "related": ["b", "c"], "related_kinds": [FILLER, "upsell"]},
        {"id": "b"},
        {"id": "c"},
    )
    rules = GraphRules(min_products=2, min_brands=0)
    built = build_graphs(shop, rules)
    assert edge_list(built.graphs[0]).to_numpy().tolist() == [["a", "c"]]
    assert built.dropped_links == {"for being filler (see --kind)": 1}
    write_graphs(build_graphs(only_kinds(shop, [FILLER]), rules), OUT)
    assert edge_list(read_graphs(OUT).graphs[0]).to_numpy().tolist() == [["a", "b"]]
    with pytest.raises(InputError, match="its kinds: filler, upsell"):
        only_kinds(shop, ["upsel"])


@pytest.mark.parametrize(
    ("depth", "sizes"), [(None, {"X > 1": 2, "X > 2": 2}), (1, {"X": 3}), (0, {"(whole shop)": 4})]
)
def test_depth_merges_categories(depth, sizes):
    shop = catalogue(
        {"id": "a", "categories": ["X > 1", "X > 2"], "related": ["b", "c"]},
        {"id": "b", "categories": ["X > 1"]},
        {"id": "c", "categories": ["X > 2"]},
        {"id": "d"},
    )
    built = build_graphs(shop, GraphRules(2, 0, depth=depth))
    assert {graph.name: len(graph) for graph in built.graphs} == sizes


def test_only_a_products_first_links_count():
    built = build_graphs(SHOP, GraphRules(2, depth=0, max_links=1))
    assert built.graphs[0].links.query("source == 'a'")["target"].tolist() == ["b"]
    assert built.dropped_links["after a product's first 1"] == 1


def test_no_graph_at_all_is_an_error_that_names_the_nearest_miss():
    with pytest.raises(InputError, match="'Tops', has fewer than 200 products"):
        build_graphs(SHOP, GraphRules())


def test_brands_in_any_script_keep_their_letters():
    assert brand_key("Lancôme™") == brand_key("LANCO\u0302ME") == brand_key("Lancome (R)")
    assert brand_key("Salt & Slate") == brand_key("salt and slate")
    assert len({brand_key(name) for name in ("資生堂", "花王", "किरण", "करण", "")}) == 5


def test_a_folder_reads_back_and_is_rebuilt_with_the_same_bytes():
    write_graphs(BUILT, OUT)
    first = (OUT / "manifest.json").read_bytes()
    opened = read_graphs(OUT)
    pd.testing.assert_frame_equal(opened.graphs[0].to_frame(), BUILT.graphs[0].to_frame())
    write_graphs(build_graphs(SHOP, BUILT.rules), OUT)
    assert (OUT / "manifest.json").read_bytes() == first


def test_awkward_category_names_get_safe_distinct_folders():
    names = ["../x", "Tops/Tees", "tops/tees", "é" * 300]
    shop = catalogue(*({"id": i, "brand": i, "categories": names, "related": ["a"]} for i in "ab"))
    write_graphs(build_graphs(shop, GraphRules(min_products=2)), OUT)
    assert [graph.name for graph in read_graphs(OUT).graphs] == names
    assert list(Path().iterdir()) == [OUT]


def test_a_folder_with_someone_elses_file_is_not_replaced():
    write_graphs(BUILT, OUT)
    (OUT / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"holds notes\.txt"):
        write_graphs(BUILT, OUT)
    assert (OUT / "notes.txt").read_text() == "mine"


def test_an_edited_card_is_read_past_but_never_replaced():
    with GRAPH_FOLDER.writing(OUT, manifest_of(BUILT)) as draft:
        write_graph(BUILT.graphs[0], draft / "001-tops", (), None)
        (draft / "README.md").write_text("A card")
    (OUT / "README.md").write_text("A card, and my licence")
    assert len(read_graphs(OUT).graphs) == 1
    with pytest.raises(InputError, match="has been edited"):
        write_graphs(BUILT, OUT)


def test_an_interrupted_write_leaves_the_old_folder_and_nothing_else():
    write_graphs(BUILT, OUT)
    with pytest.raises(KeyboardInterrupt), GRAPH_FOLDER.writing(OUT, {}):
        raise KeyboardInterrupt
    assert list(Path().iterdir()) == [OUT]
    assert len(read_graphs(OUT).graphs) == 1


def test_a_changed_file_is_noticed():
    write_graphs(BUILT, OUT)
    (OUT / "001-tops" / "links.parquet").write_bytes(b"")
    with pytest.raises(InputError, match="has changed"):
        read_graphs(OUT)
