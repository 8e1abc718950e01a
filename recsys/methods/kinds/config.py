"""The constants of both kinds of link."""

from pydantic import Field

from recsys.core.main_products import MainProducts
from recsys.core.titles import TitleRules


class KindParameters(TitleRules, MainProducts):
    """`python -m benchmarks.link_kinds --set NAME=VALUE` measures a change."""

    shown_score: float = Field(0.9, ge=0, lt=1, description="Floor for a link that a shop has set")
    other_gender: float = Field(0.2, gt=0, le=1, description="Factor for another gender's product")
    interchange_rate: float = Field(
        0.02, gt=0, description="Of substitute links between two types, beside 1 within them"
    )

    min_lift: float = Field(0.6, gt=0, description="Of add-on links between two types, over chance")
    once_lift: float = Field(1 / 3, ge=0, description="Share of a type's best, for a single basket")
    min_agreement: float = Field(0.02, ge=0, description="Of two estimates, for types below that")
    own_weight: float = Field(0.95, ge=0, le=1, description="Of the pair's own place in a list")
    bridge_weight: float = Field(0.8, ge=0, le=1, description="Of bridge's add-ons")
    transfer_weight: float = Field(0.55, ge=0, le=1, description="Of look-alikes' add-ons")
    type_weight: float = Field(0.15, ge=0, le=1, description="Of types, beside bridge and with top")
    own_links: float = Field(2, gt=0, description="Of a product, that halve the other estimates")
    min_bridge_links: int = Field(200, ge=1, description="Add-on links that bridge can learn from")
    training_factor: int = Field(5, ge=1, description="Of bridge's fine-tuning, for add-ons")
    add_on_candidates: int = Field(60, ge=1, le=1000, description="Pairs that bridge scores")
    few_links_top: int = Field(3, ge=1, description="Add-ons chosen for each product, with fewer")
    smoothing: float = Field(4, ge=0, description="Of look-alikes two hops away, in an embedding")
    transfer_width: int = Field(80, ge=1, description="Pairs kept for each product, at each step")
    partner_types: int = Field(8, ge=1, description="Types that propose add-ons for each type")
    type_candidates: int = Field(10, ge=1, description="Add-ons that each of them proposes")
    word_weight: float = Field(8, ge=0, le=50, description="Of shared words, within such a type")
    example_weight: float = Field(4, ge=0, le=50, description="Of words shared with its add-ons")
    add_on_recall: float = Field(0.85, gt=0, le=1, description="Share of add-ons among candidates")

    repeated_type: float = Field(0.6, gt=0, le=1, description="Factor for each further of a type")
