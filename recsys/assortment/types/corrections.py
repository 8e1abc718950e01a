"""What a user has said about types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Corrections:
    products: Sequence[Mapping[str, str]]
    """For each shop, types by product id."""
    names: Mapping[str, str]
    """The new name of a type. Types that get the same name are merged."""
