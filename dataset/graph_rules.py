from dataclasses import dataclass


@dataclass(frozen=True)
class GraphRules:
    """Which categories make a graph. The defaults are the report's."""

    min_products: int = 200
    min_brands: int = 2
