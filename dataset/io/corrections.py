"""The file of verdicts on pairs of products, which the report saves and `match --ask` starts."""

import pandas as pd

from dataset.columns import TEXT
from dataset.io.formats import read_table
from dataset.io.headers import Layout, TableSpec
from dataset.io.input_file import InputFile

_COLUMNS = (
    "left_shop", "right_shop", "left_id", "right_id", "left_title", "right_title", "relation",
    "verdict",
)  # fmt: skip
_LAYOUT = Layout(
    "corrections", {name: [name] for name in _COLUMNS}, ("left_id", "right_id", "verdict")
)
_WORDS = {
    "verdict": dict.fromkeys(["accept", "accepted", "yes", "y", "same"], "accept")
    | dict.fromkeys(["reject", "rejected", "no", "n", "different"], "reject"),
    # A verdict beside an `unsure` row of `match` is on whether it is the same.
    "relation": {"same": "same", "unsure": "same", "related": "related"},
}


def read_verdicts(file: InputFile | pd.DataFrame | None) -> pd.DataFrame:
    """Rows without a verdict are left out, so a table of links with one more column will do."""
    if file is None:
        return pd.DataFrame(columns=list(_COLUMNS), dtype=TEXT)
    table = read_table(file, TableSpec([_LAYOUT]), "feedback")
    verdicts = table.text_frame(*_COLUMNS)
    says_same = verdicts["verdict"].str.casefold() == "same"
    for column, words in _WORDS.items():
        typed = verdicts[column]
        verdicts[column] = typed.str.casefold().map(words | {"": ""}).astype(TEXT)
        for record in verdicts.index[verdicts[column].isna()]:
            choices = " or ".join(sorted(set(words.values())))
            raise table.error(record, f"{column} {typed[record]!r} must be {choices}")
    verdicts["relation"] = verdicts["relation"].mask(says_same, "same")
    return verdicts[verdicts["verdict"] != ""]
