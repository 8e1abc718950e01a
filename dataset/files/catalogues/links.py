"""Links that come in a file of their own."""

from dataclasses import replace

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import TEXT
from dataset.files.catalogues.layouts import LINKS
from dataset.files.layout import MissingColumnError, Wanted
from dataset.files.origin import Origin
from dataset.files.readers.columnar import read_frame
from dataset.files.reading import read_table
from dataset.files.table import Table
from dataset.product import ALSO_SHOPPED


def read_links(file: Origin | pd.DataFrame) -> pd.DataFrame:
    """`source`, `target` and `kind`, in the order of the file's ranks or else of its rows."""
    try:
        return _links(_table(file, Wanted([LINKS])))
    except MissingColumnError as error:
        if len(error.header) != 2:
            raise
        pair = dict(zip(LINKS.required, map(str.strip, error.header), strict=True))
    # Two columns need no header. If their first row is one, it links nothing that is known.
    first = pd.DataFrame([pair | {"kind": ALSO_SHOPPED}])
    return pd.concat([first, _links(_table(file, Wanted([LINKS], pair)))], ignore_index=True)


def with_links(catalogue: Catalogue, links: pd.DataFrame) -> Catalogue:
    """The catalogue with those of `links` that start at its products, after its own."""
    both = pd.concat([catalogue.links, links[catalogue.rows_of(links["source"]) >= 0]])
    both = both.drop_duplicates(["source", "target", "kind"])
    both = both.sort_values("source", kind="stable", ignore_index=True)
    return replace(catalogue, links=both.assign(rank=both.groupby("source").cumcount() + 1))


def _table(file: Origin | pd.DataFrame, wanted: Wanted) -> Table:
    if isinstance(file, Origin):
        return read_table(file, wanted)
    return read_frame("the links' DataFrame", file, wanted)


def _links(table: Table) -> pd.DataFrame:
    links = pd.DataFrame(
        {name: pd.Series(table.text(name), dtype=TEXT) for name in ("source", "target", "kind")}
    )
    links = links.iloc[table.decimals("rank").to_numpy().argsort(kind="stable")]
    return links[links["target"] != ""].replace({"kind": {"": ALSO_SHOPPED}})
