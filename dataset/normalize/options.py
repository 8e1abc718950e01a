"""A variant's options, and the size, colour and pack quantity that they state."""

import re
from collections.abc import Iterable
from functools import lru_cache

from dataset.normalize.quantities import AMOUNT, COUNT, find_quantities
from dataset.normalize.text import composed
from dataset.product import Variant

Option = tuple[str, str]
"""A name, which may be empty, and a value."""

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
    sizes = [value for name, value in stated if _SIZE.search(name.lower())]
    contents = [
        f"{value} pack" if value.isdecimal() and _PIECES.search(name.lower()) else value
        for name, value in stated
        if value not in colours
    ]
    pack_quantity = ", ".join(filter(None, map(find_contents, contents)))
    return Variant(
        id=" / ".join(value for _, value in stated),
        options="; ".join(f"{name}: {value}" if name else value for name, value in stated),
        size=" / ".join(sizes) or pack_quantity,
        colour=" / ".join(colours),
        pack_quantity=pack_quantity,
    )


@lru_cache(maxsize=2**12)
def find_contents(text: str) -> str:
    """The text, if it states a weight, a volume or a number of pieces; otherwise empty."""
    return text if any(q.dimension in (AMOUNT, COUNT) for q in find_quantities(text)) else ""
