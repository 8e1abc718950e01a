"""What each product is: one set of types for all shops, and gender, colour family and size."""

from recsys.assortment.types.attributes import colour_families, size_labels
from recsys.assortment.types.classifier import UNKNOWN, classify
from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.corrections import Corrections

__all__ = ["UNKNOWN", "Corrections", "TypeConfig", "classify", "colour_families", "size_labels"]
