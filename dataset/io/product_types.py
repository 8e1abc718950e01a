"""The file in which a user says what type a product, or a whole category, is."""

import pandas as pd

from dataset.io.formats import read_table
from dataset.io.headers import Layout, TableSpec
from dataset.io.input_file import InputFile

_COLUMNS = ("shop", "id", "category", "type")
_LAYOUT = Layout("types", {name: [name] for name in _COLUMNS}, ("type",))


def read_types(file: InputFile | pd.DataFrame) -> pd.DataFrame:
    """Rows without a type are left out. An edited table from `classify` will do."""
    table = read_table(file, TableSpec([_LAYOUT]), "types")
    rows = table.text_frame(*_COLUMNS)
    rows = rows[rows["type"] != ""]
    for record in rows.index[(rows["id"] == "") & (rows["category"] == "")]:
        raise table.error(record, "a type needs the `id` or the `category` that it is for")
    return rows
