"""Whether a product can be ordered, from a flag or one of schema.org's ItemAvailability terms."""

import re

from dataset.normalize.numbers import NO_VALUE

_WORDS = {
    True: "instock instoreonly onlineonly limitedavailability preorder presale backorder "
    "madetoorder onbackorder available availablefororder "
    "true yes y t x 1 1.0 wahr ja vrai oui sí verdadero",
    False: "outofstock soldout discontinued reserved oos unavailable "
    "false no n f 0 0.0 falsch nein faux non falso",
}
_FLAGS = {word: flag for flag, words in _WORDS.items() for word in words.split()}
_NAMESPACE_OR_SPACE = re.compile(r"^.*(?:schema\.org/|schema:|#)|[\s_-]|[/.!]$")


UNPUBLISHED_STATUSES = (
    "draft", "archived", "disabled", "inactive", "unpublished", "private", "hidden", "trash",
    "deleted", "-1",
)  # fmt: skip


def find_availability(text: str) -> bool | None:
    return _FLAGS.get(_NAMESPACE_OR_SPACE.sub("", text.casefold()))


def find_stock(text: str) -> bool | None:
    """Also from the number in stock, which is below zero where a shop has oversold."""
    return float(text) > 0 if re.fullmatch(r"-?\d+(\.\d+)?", text) else find_availability(text)


def parse_availability(text: str) -> bool | None:
    flag = find_stock(text)
    if flag is None and text.casefold() not in NO_VALUE:
        raise ValueError("is neither true nor false")
    return flag
