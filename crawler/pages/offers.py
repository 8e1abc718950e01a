"""What schema.org offers ask of a shopper who buys one, new, and is no member of anything."""

from collections import Counter
from typing import Any, NamedTuple

from crawler.pages.structured_data import Item, first, of_type, plain, term
from dataset.normalize.availability import find_availability
from dataset.normalize.numbers import currency_code, find_count, find_price
from dataset.platforms.fields import dig

_LIST_PRICES = {"listprice", "strikethroughprice", "regularprice", "msrp", "srp"}
_SELLING_PRICES = {"", "saleprice", "regularprice"}
_PART_PAYMENTS = {"installment", "subscription", "downpayment", "activationfee", "cleaningfee"}
_SECOND_HAND = {"usedcondition", "refurbishedcondition", "damagedcondition"}


class Prices(NamedTuple):
    price: float | None = None
    list_price: float | None = None

    @classmethod
    def of(cls, price: float | None, *others: float | None) -> Prices:
        """The list price is the lowest of the others that is above the price."""
        higher = (other for other in others if price and other and other > price)
        return cls(price, min(higher, default=None))


def offers_of(items: Any) -> list[Item]:
    """With those inside an `AggregateOffer`."""
    offers = dig(items, "offers")
    return [offer for offer in offers + dig(offers, "offers") if isinstance(offer, dict)]


def main_currency(offers: list[Item], preferred: str) -> str:
    """Some pages repeat their offers in the currency of each market."""
    written = dig(offers + dig(offers, "priceSpecification"), "priceCurrency")
    counts = Counter(filter(None, (currency_code(plain(code)) for code in written)))
    return preferred if preferred in counts else max(counts, key=counts.__getitem__, default="")


def lowest_prices(offers: list[Item], currency: str) -> Prices:
    """Of the cheapest among the offers with the fewest strings attached."""
    quotes = [quote for offer in offers for quote in _quotes(offer, currency)]
    return min(quotes, key=lambda q: (q[0], q[1].price, -(q[1].list_price or 0)), default=_NONE)[1]


def any_available(offers: list[Item]) -> bool | None:
    stock = (find_availability(plain(value)) for value in dig(offers, "availability"))
    return max((state for state in stock if state is not None), default=None)


_NONE = (), Prices()


def _quotes(offer: Item, currency: str) -> list[tuple[tuple[bool, ...], Prices]]:
    """Each price that is open to everybody, after what counts against it."""

    def amount(part: Item) -> float | None:
        return find_price(
            first(part, "price") or first(part, "lowPrice") or first(part, "minPrice"), currency
        )

    if not _is_open(offer, currency):
        return []
    parts = [
        offer,
        *(part for part in dig(offer, "priceSpecification") if _is_open(part, currency)),
    ]
    listed = [amount(part) for part in parts if _price_type(part) in _LIST_PRICES]
    return [
        (_drawbacks(offer, part), Prices.of(price, *listed))
        for part in parts
        if _price_type(part) in _SELLING_PRICES and (price := amount(part))
    ]


def _price_type(part: Item) -> str:
    known = _LIST_PRICES | _SELLING_PRICES | {"invoiceprice", "minimumadvertisedprice"}
    kind = term(first(part, "priceType"))
    return kind if kind in known else ""


def _is_open(part: Any, currency: str) -> bool:
    return (
        isinstance(part, dict)
        and currency_code(first(part, "priceCurrency")) in ("", currency)
        and not dig(part, "validForMemberTier")
        and term(first(part, "priceComponentType")) not in _PART_PAYMENTS
        and not of_type([part], "DeliveryChargeSpecification", "PaymentChargeSpecification")
    )


def _drawbacks(offer: Item, part: Item) -> tuple[bool, ...]:
    """From the gravest down. Such a price counts only if there is no other."""
    return (
        term(first(offer, "itemCondition")) in _SECOND_HAND,
        (find_count(first([part, offer], "eligibleQuantity", "minValue")) or 1) > 1,
        part is not offer and bool(first(offer, "price")) and _price_type(part) != "saleprice",
        "referenceQuantity" in part,  # often the price of a kilogram
        any(str(flag).lower() == "false" for flag in dig(part, "valueAddedTaxIncluded")),
    )
