"""What tells a product from its near twins: barcode, model code, size, colour and edition."""

import re
import unicodedata
from functools import cached_property

from dataset.normalize.barcodes import barcode_key
from dataset.normalize.brands import brand_key
from dataset.normalize.quantities import split_quantities
from recsys.core.text import STOP_WORDS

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
_ACCENTS, _TRADE_MARKS = re.compile("[\u0300-\u036f]"), re.compile("[®™]")
_WORD = re.compile(r"[^\W_]+")


class Identity:
    """Most pairs are settled by barcode or brand, so the finer points are read on demand."""

    def __init__(self, title: str, description: str, brand: str, gtin: str, model: str) -> None:
        title, model = (
            _folded(title).replace("gray", "grey").replace(" + ", " plus "),
            "".join(_words(_folded(model))),
        )
        self._title, self._listing = title, (brand, title, model, description)
        self.gtin = barcode_key(gtin)
        self.brand = "" if (key := brand_key(brand)) in _PLACEHOLDERS else key
        self.words = _words(title)
        """The title's, with the parts of a code such as KX-TG63 joined."""
        self.quantities, unmeasured = split_quantities(title)
        self._unmeasured = _words(unmeasured)
        self.codes = {
            word
            for word in self._unmeasured
            if not word.isalpha() and len(word) >= 5 - (not word.isdigit())
        }
        if len(model) > 2 and model.strip("0") and model not in _PLACEHOLDERS:
            self.codes.add(model)

    @cached_property
    def names(self) -> set[str]:
        """The title's plain words."""
        return set(filter(str.isalpha, self._unmeasured)) - STOP_WORDS

    @cached_property
    def numbers(self) -> set[str]:
        """Those that are neither codes nor quantities, such as a shade or a volume in a series."""
        return {word for word in self._unmeasured if not word.isalpha()} - self.codes

    @cached_property
    def options(self) -> dict[str, set[str]]:
        return {kind: set(map(_short, o.findall(self._title))) for kind, o in _OPTIONS.items()}

    @cached_property
    def made_for(self) -> set[str]:
        """The words after "for", which name another product if this one is an accessory."""
        return set(_words(" ".join(_MADE_FOR.findall(self._title))))

    @cached_property
    def text(self) -> str:
        """The letters and digits of everything that the listing says, with single spaces."""
        return f" {' '.join(_WORD.findall(_folded(' '.join(self._listing))))} "

    @cached_property
    def run_together(self) -> str:
        return self.text.replace(" ", "")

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


def _folded(text: str) -> str:
    """In lower case, without trade marks or Latin accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", _TRADE_MARKS.sub(" ", text))).casefold()


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_JOINS.sub("", text)))


def _short(option: str) -> str:
    return re.sub(r"-|(?<=s)mall|(?<=m)edium|(?<=l)arge", "", option)
