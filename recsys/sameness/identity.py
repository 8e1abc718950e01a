"""What tells a product from its near twins: barcode, model code, size and colour."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from typing import Self

from dataset.brands import brand_key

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
        ("memory", 1, "mb"),
        ("memory", 1000, "gb"),
        ("memory", 1e6, "tb"),
        ("power", 1, "w watt watts"),
        ("voltage", 1, "v volt volts"),
        ("count", 1, "pack pk count ct pcs pc piece pieces"),
    ]
    for spelling in spellings.split()
}
_UNIT = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))
_QUANTITY = re.compile(
    rf"(?<![\w.])(?<!\d[,/-])(\d+(?:[.,]\d+)?|\.\d+)[ -]?(?:fl(?:uid)?\.? ?)?({_UNIT})(?![\w-])"
    r"|\b(?:pack|set|box) of (\d+)"
)
_GARMENT_SIZE = re.compile(
    r"\bsize:? ?(\d+(?:\.5)?|x*[sml])\b|(?<![\w'’])(x+[sl]|small|medium|(?:x+-)?large|[sml]$)\b"
)
_COLOUR = re.compile(
    r"\b(?:black|white|silver|grey|red|pink|blue|navy|green|yellow|orange|purple|brown|gold)\b"
)
_JOINS = re.compile(r"(?<=\w)[-/.'’](?=\w)")
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Identity:
    gtin: str
    brand: str
    words: tuple[str, ...]
    """The title's, with the parts of a code such as KX-TG63 joined."""
    codes: frozenset[str]
    numbers: frozenset[str]
    """Those that are neither codes nor quantities, such as a shade or a volume in a series."""
    quantities: dict[str, set[float]]
    garment_sizes: frozenset[str]
    colours: frozenset[str]
    text: str
    """The letters and digits of everything that the listing says, with single spaces."""
    run_together: str

    @classmethod
    def of(cls, title: str, description: str, brand: str, gtin: str, model: str) -> Self:
        title = _folded(title)
        quantities = defaultdict(set)
        for number, unit, count in _QUANTITY.findall(title):
            dimension, size = _UNITS[unit or "count"]
            quantities[dimension].add(_number(number or count) * size)
        rest = _words(_QUANTITY.sub(" ", title))
        with_digits = {word for word in rest if not word.isalpha()}
        codes = {word for word in with_digits if len(word) >= 5 - (not word.isdigit())}
        text = _WORD.findall(_folded(f"{brand} {title} {model} {description}"))
        return cls(
            # A UPC is an EAN without its leading zero.
            gtin=gtin.lstrip("0") if re.fullmatch(r"\d{8,14}", gtin) else "",
            brand=brand_key(brand),
            words=_words(title),
            codes=frozenset(codes | {"".join(_words(_folded(model)))} - {""}),
            numbers=frozenset(with_digits - codes),
            quantities=dict(quantities),
            garment_sizes=frozenset(_size(a or b) for a, b in _GARMENT_SIZE.findall(title)),
            colours=frozenset(_COLOUR.findall(title.replace("gray", "grey"))),
            text=" ".join(text),
            run_together="".join(text),
        )

    def mentions(self, code: str) -> bool:
        """However it is spaced, but not as part of a longer number: HF10 is not in HF100."""
        if code not in self.run_together:
            return False
        before, after = (r"(?<!\d)" * code[0].isdigit(), r"(?!\d)" * code[-1].isdigit())
        return re.search(before + " ?".join(code) + after, self.text) is not None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", re.sub("[®™]", " ", text)).casefold()


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_JOINS.sub("", text)))


def _number(text: str) -> float:
    return float(re.sub(r"^([1-9]\d*),(\d{3})$", r"\1\2", text).replace(",", "."))


def _size(text: str) -> str:
    return re.sub(r"-|mall|edium|arge", "", text)
