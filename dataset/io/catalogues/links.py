"""Links that come in a file of their own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.formats import read_table
from dataset.io.headers import Layout, MissingColumnError, TableSpec, aliases
from dataset.io.input_file import InputFile
from dataset.product import ALSO_SHOPPED

LINKS = Layout(
    "links",
    aliases(
        source="source, source id, from, from id, src, product id, id, item, product, sku, asin",
        target="target, target id, to, to id, dst, related id, related, related item, "
        "related product, related product id, related sku",
        rank="rank, position",
        kind="kind",
    ),
    required=("source", "target"),
)


def read_links(file: InputFile | pd.DataFrame) -> pd.DataFrame:
    """`source`, `target` and `kind`, in the order of the file's ranks or else of its rows."""
    try:
        return _links(file, {})
    except MissingColumnError as error:
        if len(error.header) != 2:
            raise
        pair = dict(zip(LINKS.required, map(str.strip, error.header), strict=True))
    # Two columns need no header. If their first row is one, it links nothing that is known.
    first = pd.DataFrame([pair | {"kind": ALSO_SHOPPED}])
    return pd.concat([first, _links(file, pair)], ignore_index=True)


def is_link_header(header: Sequence[str]) -> bool:
    """Whether a table that is no catalogue names the two ends of links, and little else."""
    return TableSpec([LINKS]).fit(header)[0] and len(header) <= len(LINKS.columns)


def with_links(catalogues: Sequence[Catalogue], links: pd.DataFrame) -> tuple[list[Catalogue], int]:
    """Each catalogue with the `links` that start in it, and the number that start in none."""
    starts_in = [catalogue.rows_of(links["source"]) >= 0 for catalogue in catalogues]
    unused = int((~np.any(starts_in, axis=0)).sum())
    if unused == len(links):
        raise InputError("none of the links starts at a product of the catalogue; check the ids")
    pairs = zip(catalogues, starts_in, strict=True)
    return [_extended(catalogue, links[here]) for catalogue, here in pairs], unused


def _extended(catalogue: Catalogue, links: pd.DataFrame) -> Catalogue:
    both = pd.concat([catalogue.links, links]).drop_duplicates(["source", "target", "kind"])
    both = both.sort_values("source", kind="stable", ignore_index=True)
    return replace(catalogue, links=both.assign(rank=both.groupby("source").cumcount() + 1))


def _links(file: InputFile | pd.DataFrame, headers: dict[str, str]) -> pd.DataFrame:
    table = read_table(file, TableSpec([LINKS], headers), "the links' DataFrame")
    links = table.text_frame("source", "target", "kind")
    links = links.iloc[table.decimals("rank").to_numpy().argsort(kind="stable")]
    return links[links["target"] != ""].replace({"kind": {"": ALSO_SHOPPED}})
