"""The crawler's tuned thresholds. Hard limits stand beside the code that enforces them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CrawlConfig:
    max_refusals: int = 3
    """Refused pages in a row that end the crawl."""
    max_failures: int = 5
    """Failed pages in a row after which the home page is tried, to see if the shop is down."""
    max_endpoint_failures: int = 3
    """Failures in a row after which a JSON endpoint is given up."""
    max_working_endpoint_failures: int = 20
    """The same for a recommendations endpoint that has answered before."""
    sampled_pages: int = 10
    """Shopify product pages that are read to learn whether the theme shows links or ratings."""
    max_failed_share: float = 0.01
    """The share of stored products that a complete crawl may leave unaccounted for."""
    max_missing: int = 2
    """So many products may go missing, or redirect to one page, without suggesting an outage."""
    max_missing_share: float = 0.2
    """If more of the shop goes missing, one weak sign does not show that a product is gone."""
    control_products: int = 3
    """Products that the crawl has seen, of which one must still be served for a 404 to count."""
    min_listing_share: float = 0.25
    """The share of a page's links that must be products for it to count as a listing."""
    empty_share: float = 0.8
    """A field that is empty on this share of the products that had it means a new layout."""
    min_empty: int = 2
    """The fewest such products that count."""
    coverage_sample: int = 30
    """Products to see before any is saved, while a field looks emptied."""


@dataclass(frozen=True)
class ExtractionConfig:
    """Set by hand, with the pages of `benchmarks/extraction.py` in view."""

    # Titles and metadata
    title_overlap: float = 0.5
    """The share of a heading's words that the metadata must have for it to be the title."""
    subheading_overlap: float = 1
    """The summed word overlap with the page's titles at which an `h2` may be the main heading."""
    h1_bonus: float = 0.25
    """Added to that sum for an `h1`."""
    item_overlap: float = 0.6
    """The word overlap with the heading at which a schema.org item is the page's own."""
    variant_overlap: float = 0.5
    """The word overlap of titles at which two pages with one id show one product."""

    # Visible text. A fragment is a piece of text between two tags.
    heading_depth: int = 3
    """Ancestors of the heading within which an earlier element is still the product's."""
    candidates_before: int = 5
    """How many such earlier elements are tried for a field."""
    nearby_lines: int = 25
    """Lines after the heading in which a rating or "sold out" is the product's own."""
    line_characters: int = 60
    """A longer line is prose, and not searched for them."""
    label_characters: int = 40
    """A longer text is no label, button or brand."""
    description_words: int = 3
    """The fewest words in a description."""
    menu_links: int = 30
    """A `nav`, `header` or `footer` with more links says nothing of the product."""
    breadcrumb_links: int = 9
    """An element with more links is a menu, whatever it is called."""

    # Prices
    elements_before: int = 120
    """Elements before the heading in which the price may stand."""
    fragments_after: int = 250
    """Fragments after the heading in which it may."""
    fragments_checked: int = 50
    """The same, where it is only read to check the price that the metadata gives."""
    price_doubt: float = 3
    """An amount counts as this many times further from the heading for each reason to doubt it."""
    price_slack: int = 5
    """Fragments added to every such distance, so that doubts count beside the heading too."""
    price_reach: float = 300
    """The furthest that a price may then be."""
    amount_depth: int = 2
    """Levels of elements between the sign, the whole number and the cents of one amount."""
    price_depth: int = 3
    """How many of an amount's elements, from the innermost out, may name it or hold its label."""
    price_block: int = 8
    """Fragments within which two amounts may be a price and its list price."""
    price_block_depth: int = 5
    """Levels of elements within which they may, and within which one may be struck out."""
    price_pair: int = 4
    """Fragments within which the lower of two unlabelled amounts is the sale price."""
    deepest_markdown: float = 0.25
    """An amount under this share of the one beside it is not taken for its sale price."""
    words_before_price: int = 1
    """An amount that nothing calls a price, and that follows more words, is part of a sentence."""
    words_after_price: int = 3
    """So is one that more words follow."""

    # Brands
    brand_words: int = 5
    """The most words in a brand."""
    leading_words: int = 3
    """The most in one that is taken from the start of the title."""
    brand_candidates: int = 20
    """How many of the elements, and of the values in scripts, that name a brand are read."""
    heading_block: int = 30
    """Elements from the heading within which a brand is believed without the title's support."""

    # Panels
    heading_characters: int = 100
    """A longer text is no panel's heading."""
    heading_children: int = 4
    """Nor is an element with more children."""
    panel_depth: int = 6
    """How many ancestors of a panel's heading may be the panel."""
    tile_depth: int = 6
    """How many ancestors of an element may be another product's tile."""
    tile_characters: int = 500
    """An element with more text is no tile."""
    tile_targets: int = 5
    """Nor is one that links to more pages."""
    link_depth: int = 4
    """Ancestors of a link without a picture in which its picture or price may stand."""
    link_targets: int = 2
    """The most pages that such an ancestor may link to."""
    fewest_tiles: int = 3
    """Tiles in a row that make a panel without a known heading or name."""
    panel_lead: int = 250
    """Elements before the main heading in which such a row may stand."""
    heading_fragments: int = 3
    """Fragments before such a row that may be its heading."""


CRAWL = CrawlConfig()
EXTRACTION = ExtractionConfig()
