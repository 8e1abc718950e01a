"""The options of `build`, apart from `graphs` so that `--help` need not import pandas."""

from dataclasses import dataclass

from dataset.errors import InputError


@dataclass(frozen=True)
class GraphRules:
    """Which categories and links make a graph. The defaults are the paper's."""

    min_products: int = 200
    """A category with fewer products is left out."""
    min_brands: int = 2
    """A category with fewer brands is left out: a partition needs one for each side."""
    depth: int | None = None
    """Category paths are cut to this many levels; at 0 the whole shop is one graph."""
    max_links: int | None = None
    """Of a product's links to known products, only the first so many count."""

    def __post_init__(self) -> None:
        for name, least in {"min_products": 0, "min_brands": 0, "depth": 0, "max_links": 1}.items():
            value = getattr(self, name)
            if value is not None and value < least:
                raise InputError(f"--{name.replace('_', '-')} must be {least} or more, not {value}")
