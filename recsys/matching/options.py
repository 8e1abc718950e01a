"""The values by which variants differ, in a form that two shops' spellings share."""

import re
from functools import lru_cache
from typing import NamedTuple

from dataset.normalize.quantities import Quantity, split_quantities
from recsys.matching.keywords import COLOURS, SYNONYMS

_SHADES = {*COLOURS, "light", "dark"}
_WORD = re.compile(r"\d+(?:\.\d+)?(?:xl\b)?|[^\W\d_]+(?:['’]s\b)?")
_EXTRA = re.compile(r"\b(?:extra|(x+))[ -]?(small|large)\b")


class Option(NamedTuple):
    """A value such as "Light Blue" or "1 L", or all that a title says."""

    words: frozenset[str]
    quantities: tuple[Quantity, ...]

    @property
    def detail(self) -> int:
        return len(self.words) + len(self.quantities)

    def covers(self, other: Option) -> bool:
        return other.words <= self.words and all(
            any(map(quantity.equals, self.quantities)) for quantity in other.quantities
        )


@lru_cache(maxsize=2**16)
def read_option(text: str) -> Option:
    quantities, rest = split_quantities(text)
    rest = _EXTRA.sub(lambda size: (size[1] or "x") + size[2][0], rest.casefold())
    return Option(frozenset(SYNONYMS.get(word, word) for word in _WORD.findall(rest)), quantities)


def option_values(options: str, size: str, colour: str) -> tuple[str, ...]:
    """Of a variant, each once. `options` reads "Color: Red; Size: M"."""
    values = [option.rpartition(": ")[2] for option in options.split("; ")]
    return tuple(filter(None, dict.fromkeys([*values, size, colour])))


def sizes_differ(ours: str, theirs: str) -> bool:
    """As labels, not quantities. Numbers and letter sizes each compare with their own kind only."""
    a, b = read_option(ours), read_option(theirs)
    comparable = all(len(size.words) == 1 and not size.quantities for size in (a, b))
    return comparable and a != b and min(a.words).isalpha() == min(b.words).isalpha()


def colours_differ(ours: str, theirs: str) -> bool:
    """Jet Black may be Black, which Black/Cream and Ink are not."""
    a, b = read_option(ours).words, read_option(theirs).words
    shades = (a ^ b) & _SHADES - ({"blue"} if "navy" in a & b else set())
    mixed = ours.count("/") != theirs.count("/")
    return bool(a and b and a != b and (shades or mixed or not (a <= b or b <= a)))


def hues_differ(ours: str, theirs: str) -> bool:
    """Whether both are plain colours, which two shops would not have as names for one."""
    a, b = (
        read_option(name.casefold().replace("navy", "blue")).words & {*COLOURS}
        for name in (ours, theirs)
    )
    return bool(a and b and a.isdisjoint(b))
