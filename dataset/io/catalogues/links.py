"""Links that come in a file of their own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import TEXT
from dataset.errors import InputError
from dataset.io.catalogues.layouts import LINKS
from dataset.io.formats.columnar import read_frame
from dataset.io.headers import MissingColumnError, TableSpec
from dataset.io.input_file import InputFile
from dataset.io.reading import read_table
from dataset.io.table import Table
from dataset.product import ALSO_SHOPPED


def read_links(file: InputFile | pd.DataFrame) -> pd.DataFrame:
    """`source`, `target` and `kind`, in the order of the file's ranks or else of its rows."""
    try:
        return _links(_table(file, TableSpec([LINKS])))
    except MissingColumnError as error:
        if len(error.header) != 2:
            raise
        pair = dict(zip(LINKS.required, map(str.strip, error.header), strict=True))
    # Two columns need no header. If their first row is one, it links nothing that is known.
    first = pd.DataFrame([pair | {"kind": ALSO_SHOPPED}])
    return pd.concat([first, _links(_table(file, TableSpec([LINKS], pair)))], ignore_index=True)


def is_link_header(header: Sequence[str]) -> bool:
    """Whether a table that is no catalogue names the two ends of links, and little else."""
    return TableSpec([LINKS]).fit(header)[0] and len(header) <= len(LINKS.columns)


def with_links(catalogues: Sequence[Catalogue], links: pd.DataFrame) -> tuple[list[Catalogue], int]:
    """Each catalogue with the `links` that start in it, and the number that start in none."""
    starts_in = [catalogue.rows_of(links["source"]) >= 0 for catalogue in catalogues]
    unused = int((~np.any(starts_in, axis=0)).sum())
    if unused == len(links):
        raise InputError("none of the links starts at a product of the catalogue; check the ids")
    return [
        _extended(c, links[here]) for c, here in zip(catalogues, starts_in, strict=True)
    ], unused


def _extended(catalogue: Catalogue, links: pd.DataFrame) -> Catalogue:
    both = pd.concat([catalogue.links, links]).drop_duplicates(["source", "target", "kind"])
    both = both.sort_values("source", kind="stable", ignore_index=True)
    return replace(catalogue, links=both.assign(rank=both.groupby("source").cumcount() + 1))


def _table(file: InputFile | pd.DataFrame, wanted: TableSpec) -> Table:
    if isinstance(file, InputFile):
        return read_table(file, wanted)
    return read_frame("the links' DataFrame", file, wanted)


def _links(table: Table) -> pd.DataFrame:
    links = pd.DataFrame(
        {name: pd.Series(table.text(name), dtype=TEXT) for name in ("source", "target", "kind")}
    )
    links = links.iloc[table.decimals("rank").to_numpy().argsort(kind="stable")]
    return links[links["target"] != ""].replace({"kind": {"": ALSO_SHOPPED}})
