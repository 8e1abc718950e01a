"""What each row bought: a product, and not its line's number, nor a charge such as postage."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from dataset.io.headers import ColumnMapping, header_key
from dataset.io.orders.labels import Codes, Labels
from dataset.io.table import Table

_MAY_NUMBER_LINES = {"item", "itemid", "itemnumber"}
_MIN_NUMBERED_ORDERS = 0.9
"""If this share of the orders holds an item 1, the items are positions within an order."""

_CHARGE = (
    "(?-i:POST$)|postage|shipping|delivery|carriage|freight|p ?& ?p|handling|surcharge|discount"
    "|coupon|tips?|gratuity|tax|vat|commission|adjustment|rounding|manual|bad debt|fees?|charges?"
    "|versand|versandkosten|frais de (?:port|livraison)|livraison|(?:gastos de )?env[ií]o"
    "|(?:spese di )?spedizione|verzendkosten|frete|frakt|wysyłka|dostawa|доставка"
)
_QUALIFIER = (
    "standard|express|priority|economy|next|same|day|free|flat|rate|extra|additional|local"
    "|international|domestic|dotcom|online|ground|sales|bank|service|payment|card|amazon|paypal"
    "|adjust|and|packing|packaging|costs?|protection|insurance|upgrade|ups|dhl|fedex|usps|dpd"
    r"|royal mail|tracked|first|second|1st|2nd|class|uk|eu|us|usa|europe|worldwide|zone \d+"
)
_ONLY_A_CHARGE = re.compile(
    rf"(?:(?:{_QUALIFIER})\W+)*(?:{_CHARGE})(?:\W+(?:{_QUALIFIER}|{_CHARGE}))*\W*", re.IGNORECASE
)
_MAX_CHARGE_NAME = 50


def item_column(table: Table, choices: ColumnMapping, order: Codes) -> str:
    """`item`, unless its header is one that exports also use for lines, and it does number them."""
    may_be_lines = header_key(table.headers.get("item", "")) in _MAY_NUMBER_LINES
    if "item" in choices or "product" not in table or not may_be_lines:
        return "item"
    texts = table.text("item")
    if not pc.all(pc.utf8_is_decimal(texts.unique())).as_py():
        return "item"
    items, products = Labels.of(texts), Labels.of(table.text("product"))
    pairs = len(pd.unique(items.codes.astype(np.int64) << 32 | products.codes + 1))
    is_serial = len(items.names) == len(table) > len(products.names) > 0
    with_first = np.unique(order[items.matching("0*1$")])
    is_position = len(with_first) >= _MIN_NUMBERED_ORDERS * len(np.unique(order))
    return "product" if is_serial or (is_position and pairs >= 2 * len(items.names)) else "item"


def are_charges(names: pd.Index) -> NDArray[np.bool_]:
    """Which names are of a charge and nothing else: "Express shipping", but not "Shipping box"."""
    found = np.array((names.str.len() <= _MAX_CHARGE_NAME) & ~names.str.isdecimal())
    found[found] = [bool(_ONLY_A_CHARGE.fullmatch(name)) for name in names[found].tolist()]
    return found
