"""The constants of `mix` and `gaps`."""

from pydantic import Field

from recsys.core.parameters import Parameters


class AssortmentConfig(Parameters):
    significance: float = Field(0.05, description="The false discovery rate among openings")
    max_coverage: float = Field(2 / 3, description="An opening has less of their share than this")
    token_coverage: float = Field(0.2, description="Below this, we sell next to none")
    retyped: float = Field(
        0.2, description="No type is lacking if we list this share of it under others"
    )
    term_significance: float = Field(0.001, description="The most p-value of a term's opening")
    large_opening: float = Field(0.005, description="From this score, one leads the list of gaps")
    min_products: int = Field(20, description="A smaller shop is told that it is too small")
    price_bands: int = Field(3, description="How many each type is split into")

    neighbors: int = Field(10, description="A product's text neighbours in each shop")
    related: float = Field(0.3, description="The text similarity of products of one kind")
    close: float = Field(0.5, description="That of a substitute, if nothing else is nearer")
    duplicate: float = Field(0.8, description="That of a substitute in any case")
    near_match: float = Field(0.001, description="The least match probability that raises a doubt")
    near_match_weight: float = Field(0.3, description="What is left of a score in such doubt")
    min_fit: float = Field(0.1, description="Below this, a product is unrelated to our range")
    type_fit: float = Field(0.3, description="The least fit of a type that we sell")
    title_overlap: float = Field(0.6, description="The Dice coefficient of near-duplicate titles")
    appeal_power: float = Field(0.25, description="Of demand and fit in a score; novelty has 1")
    other_gender: float = Field(0.1, description="What is left of fit if we serve no such buyers")
    opening_repeat_penalty: float = Field(1, description="For each better gap of its opening")
    repeat_penalty: float = Field(0.15, description="For each better gap of its type or near it")


CONFIG = AssortmentConfig()
