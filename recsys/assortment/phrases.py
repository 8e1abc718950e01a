"""Counts and amounts as the reasons of `mix` and `gaps` state them."""

_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹"}


def money(amount: float, currency: str) -> str:
    number = f"{amount:,.2f}".removesuffix(".00")
    sign = _SIGNS.get(currency, currency)
    return f"{number} {sign}" if sign.isalpha() else sign + number


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.095 else f"{share:.0%}"


def sold_by_both(theirs: int, ours: int, they: str = "they", we: str = "we") -> str:
    first, second = (f"{count:,}" if count else "none" for count in (theirs, ours))
    return f"{they} sell {first}, {we} sell {second}"
