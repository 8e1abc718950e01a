"""The tuned constants of `classify`. `python -m benchmarks.classification` scores and fits them."""

import math
from typing import Self

from pydantic import Field

from recsys.core.parameters import Parameters


class TypeConfig(Parameters):
    # The kernel
    title_weight: float = Field(0.7, description="Weight of the title's words")
    character_weight: float = Field(0.7, description="Of its character n-grams")
    bigram_weight: float = Field(0.5, description="Of its pairs of words")
    head_weight: float = Field(0.5, description="Of its head noun")
    description_weight: float = Field(2.5, description="Of the description's words")
    brand_weight: float = Field(0.4, description="Of the brand")
    semantic_share: float = Field(0.22, description="Share of title embeddings, beside all those")
    description_characters: int = Field(1000, description="How much of a description is read")
    max_sample: int = Field(4000, description="Products from which the set of types is worked out")

    # Which categories are types
    min_coherence: float = Field(1.3, description="Similarity within one, beside 1 for the shop")
    min_judged: int = Field(8, description="The fewest products whose coherence is judged")
    min_named: float = Field(0.2, description="Share of titles that show its name to be a noun")
    stray_ratio: float = Field(3, description="How far another category must outnumber a stray one")
    sure_score: float = Field(0.6, description="A classifier's score that leaves little doubt")
    max_dissent: float = Field(0.3, description="Share of one that may surely be of other types")

    # Known types
    ridge: float = Field(0.4, description="Regularisation of the kernel ridge classifier")
    min_score: float = Field(0.2, description="Below this score no type fits")
    head_prior: float = Field(0.2, description="Score added for the type that holds a head noun")
    neighbors: int = Field(8, description="Neighbours of a product in the similarity graph")
    propagation: float = Field(0.8, description="The neighbours' share in smoothed evidence")
    propagation_steps: int = Field(5, description="How far evidence is propagated")

    # Known or new
    product_novelty: tuple[float, ...] = Field(
        (4.17, -5.26, -1.53, -2.03, -1.29, -0.42, -2.21),
        description="Logistic regression on a product's `novelty.SIGNS`, intercept first",
    )
    shelf_novelty: tuple[float, ...] = Field(
        (5.82, -8.92, -2.12, -1.76, -1.44, -0.09, -3.13),
        description="The same on their mean over a category",
    )
    min_novelty: float = Field(0.25, description="Probability above which a product is new")
    min_shelf_novelty: float = Field(0.25, description="The same for a rival's category")
    min_type_novelty: float = Field(0.5, description="The same for a type that was found in text")
    min_rate: float = Field(
        3, description="Our use of a familiar head noun over theirs, if the shops write alike"
    )
    consensus: float = Field(0.75, description="Share of a head noun's products that sways all")

    # New types
    min_affinity: float = Field(0.35, description="Affinity at which groups are merged")
    breadth: float = Field(1.4, description="Or this times the affinity within our types")
    min_shelf_affinity: float = Field(0.6, description="The same for two coded categories")
    min_joining: float = Field(
        0.38,
        description="For a group and a known type; up to twice as much if the shops write alike",
    )
    usual_similarity: float = Field(0.3, description="Within a group that is too small to tell")
    min_products: int = Field(3, description="The fewest products of a type that no category gives")
    name_share: float = Field(0.5, description="Share of a type's titles that its name must fit")
    compound_share: float = Field(0.85, description="Share of titles that makes two words a name")
    max_fragment: int = Field(10, description="The most products of a type that joins its hypernym")
    min_relatedness: float = Field(1, description="Its similarity to that, beside 1 for the rest")
    small_range: int = Field(100, description="The most products that count as a small range")

    def for_small_ranges(self) -> Self:
        """Too few products form no clusters, so each head noun may be a type."""
        strict = dict.fromkeys(("min_affinity", "breadth", "min_joining"), math.inf)
        return self.model_copy(
            update={"min_products": 1, "min_score": self.sure_score / 2} | strict
        )
