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

    title_overlap: float = 0.5
    """The share of a heading's words that the metadata must have for it to be the title."""
    item_overlap: float = 0.6
    """The word overlap with the heading at which a schema.org item is the page's own."""
    variant_overlap: float = 0.5
    """The word overlap of titles at which two pages with one id show one product."""
    panel_depth: int = 6
    """How many ancestors of a panel's heading may be the panel."""
    tile_depth: int = 6
    """How many ancestors of an element may be another product's tile."""
    tile_characters: int = 500
    """An element with more text is no tile."""
    nearby_lines: int = 25
    """Lines after the heading in which a rating or "sold out" is the product's own."""


CRAWL = CrawlConfig()
EXTRACTION = ExtractionConfig()
