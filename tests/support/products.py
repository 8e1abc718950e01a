"""Any products that a reader could give."""

from dataclasses import replace

from hypothesis import strategies as st

from dataset.product import Product, Variant

_characters = st.characters(codec="utf-8", exclude_characters="\0") | st.sampled_from(
    "|\\'\"=,;\n\r"
)
_texts = st.text(_characters, max_size=8).map(str.strip) | st.sampled_from(
    ["007", "NA", "1E5", "<b>x", "&amp;", "[]", '="1"', "_x000D_"]
)
_names = _texts.filter(bool)
_decimals = st.none() | st.floats(0, 1e9)
_counts = st.none() | st.integers(0, 10**9)


def _with_links(product, links):
    targets, kinds = zip(*links, strict=True) if links else ((), ())
    return replace(product, related=targets, related_kinds=kinds)


_variants = st.builds(
    Variant,
    id=_names,
    options=_texts,
    size=_texts,
    colour=_texts,
    sku=_texts,
    price=_decimals,
    list_price=_decimals,
    available=st.none() | st.booleans(),
    published=st.booleans(),
)
_unlinked = st.builds(
    Product,
    id=_names,
    title=_texts,
    description=_texts,
    brand=_texts,
    categories=st.lists(_names.filter(lambda name: ">" not in name), unique=True, max_size=3).map(
        tuple
    ),
    price=_decimals,
    gtin=_texts,
    rating=_decimals,
    review_count=_counts,
    available=st.none() | st.booleans(),
)
product_lists = st.lists(
    st.builds(_with_links, _unlinked, st.lists(st.tuples(_names, _names), max_size=3)),
    min_size=1,
    max_size=5,
    unique_by=lambda product: product.id,
)


@st.composite
def products_with_variants(draw):
    own = st.fixed_dictionaries(
        {
            "variants": st.lists(_variants, max_size=3).map(tuple),
            "sku": _texts,
            "size": _texts,
            "published": st.booleans(),
        }
    )
    return [replace(product, **draw(own)) for product in draw(product_lists)]
