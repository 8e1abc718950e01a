"""Who bought each row. A guest is known only for the length of one order."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dataset.io.orders.labels import Codes, Labels, from_order_above
from dataset.io.orders.times import Days
from dataset.io.table import Table

_GUEST = (
    r"(-1?|\?|#?n/?a|nan|none|null|\\N|unknown|anonymous|\(?guest\)?|walk[ -]?in)"
    r"( customer| user| checkout)?$|(guest|anonymous|no-?e?mail|no-?reply|none)@"
)
_ZERO = r"0+(\.0+)?$"
_GUEST_VISIT_RATIO = 2
"""Customer 0 stands for guests if it has over this many times the visits of any other."""


def number_customers(table: Table, order: Codes, days: Days | None) -> Labels:
    """By id, else by email address, else by order, and else each row on its own."""
    ids = Labels.of(_folded(table.text("customer")))
    is_guest = ids.matching(_GUEST)
    if _zero_is_guest(table, ids, order, days):
        is_guest |= ids.matching(_ZERO)
    if "email" in table:
        has_id = pa.array((ids.codes >= 0) & ~is_guest)
        ids = Labels.of(_folded(pc.if_else(has_id, table.text("customer"), table.text("email"))))
        is_guest = ids.matching(_GUEST)
    codes = np.where(is_guest, -1, ids.codes)[from_order_above(order, ids.codes < 0)]
    guests = np.flatnonzero(codes < 0)
    alone = order.max() + 1 + np.arange(len(guests))
    codes[guests] = len(ids.names) + np.where(order[guests] >= 0, order[guests], alone)
    return Labels(codes, ids.names)


def _folded(ids: pa.ChunkedArray) -> pa.ChunkedArray:
    """Letter case tells ids apart, but not email addresses."""
    is_address = pc.match_substring(ids, "@")
    return pc.if_else(is_address, pc.utf8_lower(ids), ids) if pc.any(is_address).as_py() else ids


def _zero_is_guest(table: Table, ids: Labels, order: Codes, days: Days | None) -> bool:
    """Shop systems write 0 for a guest, but a list of customers may also start at 0."""
    is_zero = ids.matching(_ZERO)
    if not is_zero.any() or "status" in table or "email" in table:
        return bool(is_zero.any())
    visit = order if "order" in table else days
    if visit is None:
        return "1" not in ids.names
    visits = pd.Series(visit).groupby(np.where(is_zero, -2, ids.codes)).nunique()
    return bool(
        visits[-2] > _GUEST_VISIT_RATIO * visits[visits.index >= 0].to_numpy().max(initial=0)
    )
