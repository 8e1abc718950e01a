"""Pairs of made-up shops that sell some of the same products, each in its own words.

Products come in families, whose members differ in one respect: a scent, a size, a pack count, a
colour, a year, an edition, or a digit or letter of the model code. Each shop has conventions of its
own, drawn at random. The language is made up too.
"""

from dataclasses import dataclass, replace
from random import Random
from string import ascii_uppercase

import pandas as pd

from recsys.matching.keywords import COLOURS, EDITIONS

_SYLLABLES = [
    onset + vowel + coda
    for onset in [*"bcdfghjklmnprstvwz", "st", "tr", "pl"]
    for vowel in "aeiou"
    for coda in ("", "", "n", "r", "l", "s")
]
_SIZES = (30, 50, 75, 100, 150, 200, 250, 330, 400, 500, 750, 1000, 1500, 2000)


@dataclass(frozen=True)
class Item:
    brand: str
    line: tuple[str, ...]
    kind: tuple[str, ...]
    details: tuple[str, ...]
    """True of the whole family, and mentioned or not at will."""
    price: float
    name: tuple[str, ...] = ()
    """What tells it from its siblings, such as a scent or an edition."""
    code: tuple[str, ...] = ()
    colour: str = ""
    number: str = ""
    size: int = 0
    pieces: int = 1


class Market:
    """One trade's vocabulary and products."""

    def __init__(self, rng: Random, size: int) -> None:
        self.rng = rng
        self.coded, self.sized = rng.choice([(0.95, 0.2), (0.6, 0.2), (0, 0.95), (0, 0.7), (0, 0)])
        self.coloured, self.numbered = rng.choice([0, 0.1, 0.7]), rng.choice([0.03, 0.1, 0.4])
        self.siblings, self.overlap = rng.uniform(0.4, 0.8), rng.uniform(0.15, 0.6)
        self.brands = self.words(12 + size // 30)
        self.kinds = [tuple(self.words(rng.randint(1, 2))) for _ in range(15 + size // 50)]
        self.lines, self.names = self.words(40 + size // 3), self.words(40 + size // 8)
        self.details = self.words(60 + size // 8)

    def words(self, count: int) -> list[str]:
        rng = self.rng
        return ["".join(rng.choices(_SYLLABLES, k=rng.randint(2, 3))) for _ in range(count)]

    def common[Word](self, words: list[Word]) -> Word:
        """One of them, the early ones most often."""
        return words[int(len(words) * self.rng.random() ** 2)]

    def family(self) -> list[Item]:
        rng = self.rng
        members = [
            Item(
                brand=self.common(self.brands),
                line=tuple(rng.sample(self.lines, rng.choice([0, 1, 1, 1, 2]))),
                kind=self.common(self.kinds),
                details=tuple(self.common(self.details) for _ in range(8)),
                price=rng.lognormvariate(3, 0.7),
                name=tuple(self.common(self.names) for _ in range(rng.choice([0, 1, 1, 2]))),
                code=self._code() if rng.random() < self.coded else (),
                colour=rng.choice(COLOURS) if rng.random() < self.coloured else "",
                number=self._number() if rng.random() < self.numbered else "",
                size=rng.choice(_SIZES) if rng.random() < self.sized else 0,
            )
        ]
        while rng.random() < self.siblings:
            members.append(self._sibling(rng.choice(members)))
        return list({replace(item, price=0): item for item in members}.values())

    def _letters(self, least: int, most: int) -> str:
        return "".join(self.rng.choices(ascii_uppercase, k=self.rng.randint(least, most)))

    def _code(self) -> tuple[str, ...]:
        digits = str(self.rng.randrange(10, 10 ** self.rng.choice([2, 3, 3, 4, 4, 5])))
        return self._letters(1, 4), digits, self._letters(0, 2)

    def _number(self) -> str:
        return str(self.rng.choice([self.rng.randint(1, 15), self.rng.randint(2015, 2026)]))

    def _sibling(self, item: Item) -> Item:
        rng = self.rng
        other = replace(item, price=item.price * rng.lognormvariate(0, 0.25))
        choices = [replace(item, name=(*item.name[:-1], self.common(self.names)))] * 3
        choices.append(replace(other, name=(*item.name, self.common(self.names))))
        choices.append(replace(other, name=(*item.name, rng.choice(EDITIONS))))
        choices.append(replace(other, kind=self.common(self.kinds)))
        if item.code:
            prefix, digits, suffix = item.code
            place = rng.randrange(len(digits))
            changed = f"{digits[:place]}{rng.randint(1, 9)}{digits[place + 1 :]}"
            renumbered = prefix, changed, suffix
            choices = [replace(choice, code=renumbered) for choice in choices[2:]]
            choices += [replace(other, code=renumbered)] * 3
            choices.append(replace(other, code=(prefix, digits + "0", suffix)))
            choices.append(replace(other, code=(prefix[:-1] + self._letters(1, 2), digits, suffix)))
            lettered = prefix, digits, suffix[:-1] + self._letters(1, 1)
            colour = item.colour and rng.choice(COLOURS)
            return rng.choice([*choices, *[replace(other, code=lettered, colour=colour)] * 3])
        if item.colour:
            choices += [replace(item, colour=rng.choice(COLOURS))] * 4
        if item.number:
            choices += [replace(other, number=str(int(item.number) + 1))] * 4
        if item.size:
            size, pieces = rng.choice(_SIZES), rng.choice([2, 3, 4, 6, 12])
            choices += [replace(item, size=size, price=item.price * (size / item.size) ** 0.7)] * 4
            choices.append(replace(item, pieces=pieces, price=item.price * pieces / item.pieces))
        return rng.choice(choices)


class Shop:
    """A shop's conventions of wording, each as the share of its listings that show it."""

    def __init__(self, market: Market, rng: Random) -> None:
        self.market = market
        self.detailed = rng.choice([0, 0.03, 0.1, 0.25, 0.5])
        self.forgetful, self.clipped = rng.choice([0, 0.05, 0.2]), rng.choice([0, 0.02, 0.15])
        self.brand_in_title, self.brand_column = (
            rng.choice([1, 1, 0.9, 0.3]),
            rng.choice([0, 0.6, 1]),
        )
        self.size_column, self.described = rng.choice([0, 0, 1]), rng.choice([0, 0.6, 1])
        self.own_code, self.shuffled = rng.choice([0, 0, 0.05, 0.5]), rng.choice([0, 0.3])
        self.priced, self.level = rng.choice([0, 0.6, 1, 1]), rng.lognormvariate(0, 0.1)
        self.spread = rng.choice([0.03, 0.1, 0.2])
        self.fillers, self.filled = market.words(5), rng.choice([0, 0.1, 0.5])
        renamed = rng.choice([0, 0.1, 0.25])
        words = [word for kind in market.kinds for word in kind] + market.names[::3]
        self.synonyms = {word: market.words(1)[0] for word in words if rng.random() < renamed}

    def listing(self, item: Item) -> dict[str, object]:
        rng = self.market.rng

        def sometimes(share: float, *words: str) -> list[str]:
            return [word for word in words if word and rng.random() < share]

        remembered, size = 1 - self.forgetful, self._size(item.size)
        code = rng.choice(["{}{}{}"] * 3 + ["{}-{}{}", "{} {} {}"]).format(*item.code or [""] * 3)
        optional = remembered**2 if item.code else remembered
        parts = [
            sometimes(optional, *item.line),
            sometimes(1 - self.forgetful / 3, code.strip(" -")),
            sometimes(optional, *item.kind),
            sometimes(optional if item.code else 1 - self.forgetful / 4, *item.name, item.number),
            sometimes(self.detailed, *item.details, f"{len(''.join(item.details))}"),
            sometimes(optional, item.colour),
        ]
        if rng.random() < self.shuffled:
            rng.shuffle(parts)
        words = [self._spelled(word) for part in parts for word in part]
        title = [
            *sometimes(self.brand_in_title, item.brand),
            *words,
            *sometimes(self.filled, rng.choice(self.fillers)),
            *sometimes(remembered / (1 + self.size_column), size),
            *[rng.choice(["x{}", "{} Pack"]).format(item.pieces)] * (item.pieces > 1),
            *sometimes(self.own_code, str(rng.randrange(10**4, 10**7))),
        ]
        prose = [self.market.common(self.market.details) for _ in range(15)]
        prose += sometimes(0.7, *item.line, *item.kind, *item.name, *item.details)
        price = round(item.price * self.level * rng.lognormvariate(0, self.spread), 2)
        return {
            "title": " ".join(title),
            "brand": "".join(sometimes(self.brand_column, item.brand)),
            "size": "".join(sometimes(self.size_column, size)),
            "description": "".join(
                sometimes(self.described, " ".join(rng.sample(prose, len(prose))))
            ),
            "price": price if rng.random() < self.priced else None,
        }

    def _size(self, size: int) -> str:
        if size >= 500 and self.market.rng.random() < 0.5:
            return f"{size / 1000:g} l"
        return f"{size}ml" if size else ""

    def _spelled(self, word: str) -> str:
        rng, word = self.market.rng, self.synonyms.get(word, word)
        if len(word) < 6 or not word.islower() or rng.random() >= self.clipped:
            return word
        place = rng.randrange(3, len(word))
        head, tail = word[:place], word[place:]
        return rng.choice([head, head, head + tail[1:], f"{head} {tail}", word + "s"])


def made_up_shops(size: int, seed: int) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Two catalogues of `size` products, and the `left_id` and `right_id` of those in both."""
    rng = Random(seed)
    market = Market(rng, size)
    shops, listings = [Shop(market, Random(f"{seed} {side}")) for side in "lr"], ([], [])
    same = []
    while min(map(len, listings)) < size:
        for item in market.family():
            sellers = [0, 1] if rng.random() < market.overlap else [rng.randrange(2)]
            ids = [f"{'lr'[side]}{len(listings[side])}" for side in sellers]
            if all(len(listings[side]) < size for side in sellers):
                for side, product in zip(sellers, ids, strict=True):
                    listings[side].append({"id": product, **shops[side].listing(item)})
                same += [ids] * (len(ids) == 2)
    left, right = map(pd.DataFrame, listings)
    return left, right, pd.DataFrame(same, columns=["left_id", "right_id"])
