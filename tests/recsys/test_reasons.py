import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys.core.corpus import Corpus
from recsys.core.pairs import Pairs
from recsys.methods.bridge.reasons import Explainer
from tests.support.catalogues import catalogue

OURS = ["Arete ski", "Couloir ski", "Wool beanie", "Storm jacket", "Park helmet", "Fleece gloves"]
THEIRS = ["Piste ski", "Rib beanie", "Rain jacket", "Race helmet", "Liner gloves", "Ski wax"]


def shop(titles, prefix, title="{}", description=lambda row: "", **links):
    return catalogue(
        *(
            {"id": f"{prefix}{row}", "title": title.format(name), "description": description(row)}
            | {"related": links.get(f"{prefix}{row}", [])}
            for row, name in enumerate(titles)
        )
    )


def reasons(ours, theirs, same=None):
    """A table of them, ours by theirs."""
    rows, columns = np.indices((len(ours), len(theirs))).reshape(2, -1)
    explainer = Explainer(Corpus.of([ours, theirs], None), ours, theirs, same)
    found = explainer.reasons(Pairs(rows, columns, np.ones(len(rows))))
    return np.array(found).reshape(len(ours), -1)


PLAIN = reasons(shop(OURS, "a"), shop(THEIRS, "b"))


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.sampled_from(["This sample outlet takes no orders. Visit the Ski Barn.", "Free delivery!"]),
    st.sets(st.integers(0, 5), min_size=1),
)
def test_boilerplate_changes_no_reason_however_few_products_have_it(passage, rows):
    def description(row):
        return passage if row in rows else ""

    shops = shop(OURS, "a", description=description), shop(THEIRS, "b", description=description)
    assert (reasons(*shops) == PLAIN).all()
    assert PLAIN[0, 0] == "both mention ski"


@pytest.mark.parametrize("title", ["{} | Summit Outlet", "SALE {}", "{}, 12 oz"])
def test_nor_does_a_label_in_the_titles(title):
    assert (reasons(shop(OURS, "a", title), shop(THEIRS, "b", title)) == PLAIN).all()


def test_a_name_that_several_colours_repeat_is_no_label():
    colours = [f"Arete touring ski - {colour}" for colour in ("red", "blue", "tan", "grey", "pink")]
    theirs = shop([*colours, *(f"Wax {n}" for n in range(60))], "b")
    assert reasons(shop(OURS, "a"), theirs)[0, 0] == "both mention arete, ski"


def test_a_description_counts_where_it_is_the_products_own():
    ours = shop(OURS, "a", description=lambda row: "Sheds rain all day" * (row == 3))
    assert reasons(ours, shop(THEIRS, "b"))[3, 2] == "both mention jacket, rain"


def test_a_product_is_not_explained_by_itself():
    ours, theirs = shop(OURS, "a"), shop([*THEIRS, "Arete ski"], "b", b5=["b6"])
    assert "Arete" not in reasons(ours, theirs)[0, 5]
    assert "“Arete ski”, which is like ours" in reasons(ours, theirs)[1, 5]

    renamed = shop([*THEIRS, "Ski Arete II"], "b", b5=["b6"])
    same = Pairs(np.array([0]), np.array([6]), np.ones(1))
    assert reasons(ours, renamed, same)[0, 5] == (
        "both mention ski; the two are shown or bought together in their shop"
    )


def test_within_one_shop_there_is_no_they():
    ours = shop(OURS, "a", a0=["a4"])
    assert reasons(ours, ours)[1, 4] == (
        "the second is shown with “Arete ski”, which is like the first"
    )


def test_a_shared_brand_is_named_whole():
    def branded(titles, prefix):
        brands = ["Frank & Eileen", *(f"{prefix}{n}" for n in range(5))]
        rows = enumerate(zip(titles, brands, strict=True))
        return catalogue(*({"id": f"{prefix}{n}", "title": t, "brand": b} for n, (t, b) in rows))

    found = reasons(branded(OURS, "a"), branded(THEIRS, "b"))
    assert found[0, 0] == "both by Frank & Eileen; both mention ski"
    assert found[1, 0] == "both mention ski"
