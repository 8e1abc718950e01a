"""Sizes and pack counts in a title, an option or a `size` cell."""

import math
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

AMOUNT, COUNT, LENGTH = "amount", "count", "length"
"""Dimensions. Weight and volume are both an amount, since an ounce may be either."""

# Each unit's dimension, and its size in that dimension's base unit.
_UNITS = {
    spelling: (dimension, size)
    for dimension, size, spellings in [
        (LENGTH, 1, "mm мм"),
        (LENGTH, 10, "cm см"),
        (LENGTH, 25.4, "inch inches in zoll \" '' ” ″"),
        (LENGTH, 304.8, "ft feet foot ' ’ ′"),
        (LENGTH, 1000, "m meter meters metre metres м"),
        (AMOUNT, 1, "ml g gr gm gms gram grams gramm мл г гр"),
        (AMOUNT, 10, "cl"),
        (AMOUNT, 28.35, "oz ounce ounces"),
        (AMOUNT, 29.57, "floz"),
        (AMOUNT, 100, "dl"),
        (AMOUNT, 453.6, "lb lbs"),
        (AMOUNT, 1000, "l lt ltr liter liters litre litres kg kilo л кг"),
        (AMOUNT, 3785, "gal gallon gallons"),
        ("dose", 1, "mcg µg μg"),
        ("dose", 1000, "mg мг"),
        ("memory", 1, "mb"),
        ("memory", 1000, "gb"),
        ("memory", 1e6, "tb"),
        ("power", 1, "w watt watts"),
        ("power", 1000, "kw"),
        ("voltage", 1, "v volt volts"),
        (COUNT, 1, "pack packs pk pck count ct pcs pc piece pieces pairs units"),
        (COUNT, 1, "bottles cans tins jars tubes boxes cartons pouches sachets bags rolls bars"),
        (COUNT, 1, "tablets capsules pods sheets wipes"),
        (COUNT, 1, "stück stk szt sztuk sztuki stuks pièces pz pezzi uds unidades шт"),
        *((unit, 1, unit) for unit in ("iu", "mah", "hz", "mhz", "ghz", "rpm", "btu", "lm")),
    ]
    for spelling in spellings.split()
}
AMOUNT_UNITS = tuple(unit for unit, (dimension, _) in _UNITS.items() if dimension == AMOUNT)
DIMENSIONS = tuple(dict.fromkeys(dimension for dimension, _ in _UNITS.values()))
ROUNDING, CONVERSION = 0.015, 0.07
"""How far two statements of one size differ: in like units, and as 1.7 oz does from 50 ml."""
_NUMBER_WORDS = {
    "twin": 2, "double": 2, "duo": 2, "two": 2, "triple": 3, "three": 3, "four": 4, "five": 5,
    "six": 6, "eight": 8, "ten": 10, "twelve": 12,
}  # fmt: skip
_UNIT = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))
_NUMBER = r"\d{1,9}(?:[.,]\d{1,6})?|\.\d{1,6}"
_QUANTITY = re.compile(
    rf"""
    (?=[\d.×xpsbcltdfne])(?<![\w.])(?:
        (?<!\d[,/-])
        (?P<factors>(?:(?:{_NUMBER})\ ?[x×*]\ ?){{0,2}})
        (?:(?:(?P<whole>\d{{1,3}})[ -])?(?P<over>[1357])/(?P<under>[248])|(?P<number>{_NUMBER}))
        [ -]?(?P<fluid>fl(?:uid)?\.?\ ?)?(?P<unit>{_UNIT})(?<!\ in(?=\ ?\d))
        (?:\ ?[x×*]\ ?(?P<times>\d{{1,3}})(?![\w.,'"]|\ ?(?:{_UNIT})\b))?
        (?:(?![\w-])|(?=x\d|-[^\W\d]))
      | (?:pack|set|box|case|carton|lot)\ (?:of|de)\ (?P<of>\d{{1,4}})\b
      | (?P<word>{"|".join(_NUMBER_WORDS)})[ -]?packs?\b
      | (?P<german>\d{{1,3}})er[ -]?(?:pack|set)\b
      | ^(?P<leading>\d{{1,3}})\ ?[x×]\ (?=[^\W\d])
      | (?<!\d\ )(?-i:[x×])\ ?(?P<trailing>\d{{1,3}})(?=\ ?(?:$|[,;)|(]|-\ ))(?!,\d)
    )""",
    re.IGNORECASE | re.VERBOSE,
)


class Quantity(NamedTuple):
    dimension: str
    number: float
    unit_size: float = 1
    """In the dimension's base unit: millimetres, grams or millilitres, pieces."""

    @property
    def value(self) -> float:
        return self.number * self.unit_size

    def equals(self, other: Quantity) -> bool:
        metric = math.log10(self.unit_size / other.unit_size).is_integer()
        leeway = 0 if self.dimension == COUNT else ROUNDING if metric else CONVERSION
        return self.dimension == other.dimension and math.isclose(
            self.value, other.value, rel_tol=leeway
        )


def find_quantities(text: str) -> tuple[Quantity, ...]:
    """All that a text states, in its order. `24 x 330 ml` is a count and an amount."""
    return split_quantities(text)[0]


@lru_cache(maxsize=2**12)
def split_quantities(text: str) -> tuple[tuple[Quantity, ...], str]:
    """The quantities, and the text without them."""
    found: list[Quantity] = []

    def taken(stated: re.Match[str]) -> str:
        found.extend(_read(stated))
        return " "

    rest = _QUANTITY.sub(taken, text)
    return tuple(found), rest


def find_pack_quantity(text: str) -> int | None:
    """The pieces in a pack: 6 for `x6`, `Six Pack` and `6 x 330 ml`. None if it is not stated."""
    counts = {q.number for q in find_quantities(text) if q.dimension == COUNT and q.number >= 1}
    return int(math.prod(counts)) if 0 < len(counts) <= 2 else None


def quantities_conflict(ours: Collection[Quantity], theirs: Collection[Quantity]) -> bool:
    """In each dimension one listing may state less than the other, but not something else."""

    def unmatched(some: Collection[Quantity], others: Collection[Quantity]) -> set[str]:
        return {quantity.dimension for quantity in some if not any(map(quantity.equals, others))}

    return bool(unmatched(ours, theirs) & unmatched(theirs, ours))


def _read(stated: re.Match[str]) -> Iterator[Quantity]:
    if stated["word"]:
        yield Quantity(COUNT, _NUMBER_WORDS.get(stated["word"].casefold(), 0))
    if count := next(filter(None, stated.group("of", "german", "leading", "trailing")), None):
        yield Quantity(COUNT, float(count))
    unit = (stated["unit"] or "").casefold()
    if unit not in _UNITS:
        return
    dimension, size = _UNITS["floz" if stated["fluid"] else unit]
    # 20 x 30 cm is two lengths, and 2 x 30 g two pieces.
    for factor in re.findall(_NUMBER, f"{stated['factors']} {stated['times'] or ''}"):
        sides = dimension == LENGTH
        yield Quantity(LENGTH, _number(factor), size) if sides else Quantity(COUNT, _number(factor))
    if stated["number"]:
        yield Quantity(
            dimension, _number(stated["number"], grouped=size < 400 or dimension == "dose"), size
        )
    else:
        fraction = int(stated["over"]) / int(stated["under"])
        yield Quantity(dimension, int(stated["whole"] or 0) + fraction, size)


def _number(text: str, grouped: bool = True) -> float:
    """1.500 is fifteen hundred of a small unit, and one and a half of a large one."""
    thousands = grouped and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text)
    return float(re.sub("[.,]", "" if thousands else ".", text))
