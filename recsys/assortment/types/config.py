"""The tuned constants of `classify`."""

from pydantic import Field

from recsys.core.parameters import Parameters


class TypeConfig(Parameters):
    min_similarity: float = Field(0.3, description="Least cosine of a product and its type")
    min_products: int = Field(2, description="The fewest products that make a new type")
