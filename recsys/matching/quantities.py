"""Sizes and counts in a title."""

import math
import re
from collections import defaultdict
from collections.abc import Set
from typing import NamedTuple

# Each unit's dimension, and its size in that dimension's smallest unit here.
_UNITS = {
    spelling: (dimension, size)
    for dimension, size, spellings in [
        ("length", 1, "mm"),
        ("length", 10, "cm"),
        ("length", 25.4, "inch inches in \" ' ''"),
        ("length", 304.8, "ft feet foot"),
        ("length", 1000, "m meter meters metre metres"),
        ("amount", 1, "ml g gr gram grams"),
        ("amount", 10, "cl"),
        ("amount", 29, "oz ounce ounces floz"),  # by weight 28.35, by volume 29.57
        ("amount", 454, "lb lbs"),
        ("amount", 1000, "l kg liter liters litre litres"),
        ("dose", 1, "mcg"),
        ("dose", 1000, "mg"),
        ("memory", 1, "mb"),
        ("memory", 1000, "gb"),
        ("memory", 1e6, "tb"),
        ("power", 1, "w watt watts"),
        ("voltage", 1, "v volt volts"),
        ("count", 1, "pack pk count ct pcs pc piece pieces"),
        *((unit, 1, unit) for unit in ("iu", "mah", "hz", "mhz", "ghz", "p", "rpm", "btu", "lm")),
    ]
    for spelling in spellings.split()
}
_UNIT = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))
QUANTITY = re.compile(
    r"(?<![\w.])(?<!\d[,/-])(?:(\d+) ?[x×] ?)?(\d+(?:[.,]\d+)?|\.\d+)"
    rf"[ -]?(?:fl(?:uid)?\.? ?)?({_UNIT})(?![\w-])"
    r"|\b(?:pack|set|box) of (\d+)"
)


class Quantity(NamedTuple):
    number: float
    unit_size: float

    def equals(self, other: "Quantity") -> bool:
        """Converting brings rounding, as between 1.7 oz and 50 ml; one unit brings little."""
        leeway = 0.015 if self.unit_size == other.unit_size else 0.07
        return math.isclose(math.prod(self), math.prod(other), rel_tol=leeway)


def quantities_in(title: str) -> dict[str, set[Quantity]]:
    found = defaultdict(set)
    for times, number, unit, count in QUANTITY.findall(title):
        dimension, size = _UNITS[unit or "count"]
        found[dimension].add(Quantity(_number(number or count), size))
        if times:  # 24 x 330 ml is a count, and 20 x 30 cm another length
            is_length = dimension == "length"
            found["length" if is_length else "count"].add(
                Quantity(float(times), size if is_length else 1)
            )
    return dict(found)


def agree(ours: Set[Quantity], theirs: Set[Quantity]) -> bool:
    """Whether all the sizes that one listing states are among the other's."""

    def among(some: Set[Quantity], others: Set[Quantity]) -> bool:
        return all(any(map(quantity.equals, others)) for quantity in some)

    return among(ours, theirs) or among(theirs, ours)


def _number(text: str) -> float:
    ungrouped = re.sub(r"^([1-9]\d*)(?:,(?=\d{3}$)|\.(?=\d00$))", r"\1", text)
    return float(ungrouped.replace(",", "."))
