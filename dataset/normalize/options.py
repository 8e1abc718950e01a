"""A variant's options, and the size, colour and pack quantity that they state."""

import re
from collections.abc import Iterable
from functools import lru_cache

from dataset.normalize.quantities import AMOUNT, COUNT, find_quantities
from dataset.normalize.text import composed
from dataset.product import Variant

Option = tuple[str, str]
"""A name, which may be empty, and a value."""

MEASURE_UNITS = {"g", "kg", "mg", "oz", "lb", "lbs", "grams", "ml", "cl", "l", "fl oz", "cm", "mm"}
"""Those that a header or an option's name may give for its bare numbers."""

_COLOUR = re.compile(r"colou?r|farbe|couleur|kleur|\bcor\b|kolor|f[äa]rg|farve|цвет|色|renk|لون")
_SIZE = re.compile(
    r"size|gr(?:ö|oe)(?:ß|ss)e|taille|pointure|tall[ae]|tama[ñn]h?o|taglia|misura|maat|rozmiar"
    r"|storlek|størrelse|размер|サイズ|尺[寸码]|beden|مقاس"
)
_PIECES = re.compile(r"pack|quantity|count\b|pieces|menge|anzahl|quantité|cantidad")


def variant_with(options: Iterable[Option]) -> Variant:
    """Named by the values, as in "Red / M". Use `dataclasses.replace` for the other fields."""
    stated = [
        (composed(name).strip(), composed(value).strip())
        for name, value in options
        if value.strip()
    ]
    colours = [value for name, value in stated if _COLOUR.search(name.lower())]
    sizes = [_with_unit(name, value) for name, value in stated if _SIZE.search(name.lower())]
    contents = [_with_unit(name, value) for name, value in stated if value not in colours]
    pack_quantity = ", ".join(filter(None, map(find_contents, contents)))
    return Variant(
        id=" / ".join(value for _, value in stated),
        options="; ".join(f"{name}: {value}" if name else value for name, value in stated),
        size=" / ".join(sizes) or pack_quantity,
        colour=" / ".join(colours),
        pack_quantity=pack_quantity,
    )


def _with_unit(name: str, value: str) -> str:
    """A bare number takes the unit of a name such as "Volume (ml)" or "Pack size"."""
    if not re.fullmatch(r"\d+(?:[.,]\d+)?", value):
        return value
    unit = re.split(r"[(\[]| in ", name.lower())[-1].strip(")] ")
    if unit in MEASURE_UNITS:
        return f"{value} {unit}"
    return f"{value} pack" if value.isdecimal() and _PIECES.search(name.lower()) else value


@lru_cache(maxsize=2**12)
def find_contents(text: str) -> str:
    """The text, if it states a weight, a volume or a number of pieces; otherwise empty."""
    return text if any(q.dimension in (AMOUNT, COUNT) for q in find_quantities(text)) else ""
