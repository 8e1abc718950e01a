"""What each product is: one set of types for all shops, and gender, colour family and size."""

from recsys.assortment.types.attributes import colour_families, size_labels
from recsys.assortment.types.classifier import UNKNOWN, classify
from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.corrections import Corrections
from recsys.assortment.types.titles import without_attributes
from recsys.assortment.types.type_nouns import TypeNouns

__all__ = [
    "UNKNOWN",
    "Corrections",
    "TypeConfig",
    "TypeNouns",
    "classify",
    "colour_families",
    "size_labels",
    "without_attributes",
]
