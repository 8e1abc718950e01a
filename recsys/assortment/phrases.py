"""Counts and amounts as the reasons of `mix` and `gaps` state them."""

_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹"}


def money(amount: float, currency: str) -> str:
    number = f"{amount:,.2f}".removesuffix(".00")
    sign = _SIGNS.get(currency, currency)
    return f"{number} {sign}" if sign.isalpha() else sign + number


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    if 0 < share < 0.0005:
        return "under 0.1%"
    return f"{share:.1%}" if 0 < share < 0.095 else f"{share:.0%}"


def sold_by_both(
    counts: tuple[int, int], shares: tuple[float, float], who: tuple[str, str] = ("they", "we")
) -> str:
    """With the shares of range where both sell some, as the shops may differ in size."""
    if not all(counts):
        first, second = (f"{count:,}" if count else "none" for count in counts)
    else:
        first = f"{counts[0]:,} ({percent(shares[0])} of range)"
        second = f"{counts[1]:,} ({percent(shares[1])})"
    return f"{who[0]} sell {first}, {who[1]} sell {second}"
