import pytest
from hypothesis import given
from hypothesis import strategies as st

from dataset.normalize.quantities import find_pack_quantity, find_quantities, quantities_conflict


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("Water Filter x6", 6),
        ("Night Cream 200ml x 3", 3),
        ("3x Repair Shampoo 360ml", 3),
        ("Cola 24x330ml", 24),
        ("Toothpaste Twin Pack", 2),
        ("Mineral Water 1.5L, 12 Bottles", 12),
        ("Soap (Pack of 6)", 6),
        ("Socks 3-Pack", 3),
        ("Socken 5er Pack", 5),
        ("Wipes 4 x 56 Wipes", 224),
        ("Dunlin X6", None),
        ("Camera with 10x optical zoom", None),
        ("Frame 20 x 30 cm", None),
        ("Rug 5 x 8", None),
        ("Shampoo 2 in 1", None),
    ],
)
def test_pack_quantity(text, pieces):
    assert find_pack_quantity(text) == pieces


@pytest.mark.parametrize(
    ("ours", "theirs", "conflict"),
    [
        ("1 kg", "1000g", False),
        ("1 kg", "500 g", True),
        ("1.7 fl oz", "50ml", False),
        ("1.000 ml", "1 l", False),
        ("1,500 kg", "1500 g", False),
        ("0,5 л", "500 мл", False),
        ("6' cord", "6 ft cord", False),
        ("6' cord", '6" cord', True),
        ("1 1/2 in", '1.5"', False),
        ("1/2 lb", "8 oz", False),
        ("20 x 30 cm", "200x300mm", False),
        ("20 x 30 cm", "20 x 40 cm", True),
        ("16GB", "32 GB", True),
        ("100 Count", "101 Count", True),
    ],
)
def test_sizes_are_compared_across_units(ours, theirs, conflict):
    ours, theirs = find_quantities(ours), find_quantities(theirs)
    assert ours
    assert theirs
    assert quantities_conflict(ours, theirs) == conflict


@given(st.text("0123456789 .,/x×'\"mlkgİſpack-", max_size=20))
def test_no_text_conflicts_with_itself(text):
    assert not quantities_conflict(find_quantities(text), find_quantities(text))
