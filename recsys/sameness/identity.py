"""What tells a product from its near twins: barcode, model code, size, colour and edition."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Self

from dataset.brands import brand_key
from recsys.sameness.quantities import QUANTITY, Quantity, quantities_in
from recsys.stop_words import STOP_WORDS

_PLACEHOLDERS = {"na", "none", "null", "unknown", "generic", "unbranded", "nobrand", "doesnotapply"}
_OPTIONS = {
    "size": re.compile(
        r"(?:(?<=\bsize )|(?<=\bsize: ))(?:\d+(?:\.5)?|[sml])\b"
        r"|(?<![\w'’-])(?:x+[sl]|small|medium|(?:x+-)?large|[sml](?= ?(?:$|[-,/|)] ?)))\b"
    ),
    "colour": re.compile(
        r"\b(?:black|white|silver|grey|red|pink|blue|navy|green|yellow|orange|purple|brown|gold)\b"
    ),
}
_MADE_FOR = re.compile(r"\b(?:for|fits|compatible with) (.+?)(?= - |[,(|]|$)")
_JOINS = re.compile(r"(?<=\w)[-/.'’](?=\w)")
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Identity:
    gtin: str
    brand: str
    words: tuple[str, ...]
    """The title's, with the parts of a code such as KX-TG63 joined."""
    names: frozenset[str]
    """The title's plain words."""
    codes: frozenset[str]
    numbers: frozenset[str]
    """Those that are neither codes nor quantities, such as a shade or a volume in a series."""
    quantities: dict[str, set[Quantity]]
    options: dict[str, frozenset[str]]
    made_for: frozenset[str]
    """The words after "for", which name another product if this one is an accessory."""
    text: str
    """The letters and digits of everything that the listing says, with single spaces."""
    run_together: str

    @classmethod
    def of(cls, title: str, description: str, brand: str, gtin: str, model: str) -> Self:
        title, model = _folded(title).replace("gray", "grey"), "".join(_words(_folded(model)))
        rest = set(_words(QUANTITY.sub(" ", title)))
        with_digits = {word for word in rest if not word.isalpha()}
        codes = {word for word in with_digits if len(word) >= 5 - (not word.isdigit())}
        if len(model) > 2 and model.strip("0") and model not in _PLACEHOLDERS:
            codes.add(model)
        text = _WORD.findall(_folded(f"{brand} {title} {model} {description}"))
        return cls(
            gtin=_barcode(gtin),
            brand="" if brand_key(brand) in _PLACEHOLDERS else brand_key(brand),
            words=_words(title),
            names=frozenset(rest - with_digits - STOP_WORDS),
            codes=frozenset(codes),
            numbers=frozenset(with_digits - codes),
            quantities=quantities_in(title),
            options={
                kind: frozenset(map(_short, o.findall(title))) for kind, o in _OPTIONS.items()
            },
            made_for=frozenset(_words(" ".join(_MADE_FOR.findall(title)))),
            text=f" {' '.join(text)} ",
            run_together="".join(text),
        )

    def mentions(self, code: str) -> bool:
        """However it is spaced, but not as part of a longer number: HF10 is not in HF100."""
        if code not in self.run_together:
            return False
        before, after = (r"(?<!\d)" * code[0].isdigit(), r"(?!\d)" * code[-1].isdigit())
        return re.search(before + " ?".join(code) + after, self.text) is not None

    def uses(self, word: str) -> bool:
        """A long word by its beginning, to allow for endings. A short one whole: AA is not AAA."""
        if len(word) > 4:
            return (
                f" {word[:5]}" in self.text or word in self.run_together or word[:-1] in self.words
            )
        return word in self.words or any(
            f" {w} " in self.text for w in (word, f"{word}s", word.removesuffix("s"))
        )


def _barcode(gtin: str) -> str:
    """Empty unless the check digit fits. A UPC is an EAN without its leading zero."""
    digits = re.sub(r"[ -]", "", gtin)
    if not re.fullmatch(r"[0-9]{8,14}", digits) or len(set(digits)) == 1:
        return ""
    check = sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits[::-1]))
    return "" if check % 10 else digits.lstrip("0")


def _folded(text: str) -> str:
    """In lower case, without trade marks or Latin accents."""
    return re.sub(
        "[\u0300-\u036f]", "", unicodedata.normalize("NFKD", re.sub("[®™]", " ", text))
    ).casefold()


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_JOINS.sub("", text)))


def _short(option: str) -> str:
    return re.sub(r"-|(?<=s)mall|(?<=m)edium|(?<=l)arge", "", option)
