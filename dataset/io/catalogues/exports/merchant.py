"""Google Merchant feeds. An XML feed's sub-attributes arrive spelled as in a text feed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from dataset.columns import REQUIRED_COLUMNS, Columns
from dataset.io import cells
from dataset.io.catalogues import conversion
from dataset.io.catalogues.exports.plain import variant_rows
from dataset.io.catalogues.layouts import USUAL_HEADERS, without_units
from dataset.io.catalogues.lists import first_categories, link_columns, text_lists
from dataset.io.catalogues.options import option_columns
from dataset.io.formats.xml_feed import SUB_ATTRIBUTES
from dataset.io.headers import Layout, aliases, header_key
from dataset.io.table import Table
from dataset.variants import first_filled

MAX_REPEATED_COLUMNS = 30
_REPEATED = {"categories": "product type", "related": "related product", "gtin": "gtin"}
_PLAIN_ONLY = ("variants", "type", "stock")
_OPTIONS = {"material": "Material", "pattern": "Pattern", "multipack": "Multipack"}
_NAMED_PARTS = re.compile(r"(.+?)\s*\(([\w\s:]+)\)\s*")
_QUOTED = r'"(?:[^"]|"")*"'
_VALUE = re.compile(rf"(?:{_QUOTED}|[^,])+")
_PART = re.compile(rf"\s*({_QUOTED}|[^:]*)\s*(?::|$)")


def _plain_names(header: Sequence[str]) -> list[str]:
    """Without the sub-attributes in brackets, and with a repeated attribute's columns numbered."""
    names, seen = [], Counter[str]()
    for name in without_units(header):
        found = _NAMED_PARTS.fullmatch(name)
        name = found[1] if found and header_key(found[1]) in _WITH_PARTS else name
        seen[key := header_key(name)] += 1
        is_repeat = seen[key] > 1 and key in map(header_key, _REPEATED.values())
        names.append(f"{name} #{seen[key]}#" if is_repeat else name)
    return names


_WITH_PARTS = {header_key(name): parts for name, parts in SUB_ATTRIBUTES.items()}
LAYOUT = Layout(
    "Google Merchant",
    {name: headers for name, headers in USUAL_HEADERS.items() if name not in _PLAIN_ONLY}
    | aliases(
        title=", ".join([*USUAL_HEADERS["title"], "structured title"]),
        structured_title="structured title",
        structured_description="structured description",
        categories="product type",
        google_category="google product category",
        related="related product",
        sale_dates="sale price effective date",
        weight="unit pricing measure",
        **{name: name for name in _OPTIONS},
    )
    | {
        f"{column} {n}": [f"{header} #{n}#"]
        for column, header in _REPEATED.items()
        if column != "gtin"
        for n in range(2, MAX_REPEATED_COLUMNS + 1)
    },
    REQUIRED_COLUMNS,
    signature=(
        "id",
        "link|structured title|sale price effective date",
        "image link|item group id|google product category|related product|structured title"
        "|sale price effective date",
    ),
    rename=_plain_names,
)


def read(table: Table, day: date) -> tuple[Table, Columns]:
    table = replace(table, columns=table.columns | _single_values(table))
    typed = conversion.typed_columns(table, day, leave=["categories", "related"])
    typed |= first_categories(table, "categories", "google_category")
    if "related" in table:
        typed |= _links(table, typed)
    if "variant_of" in table:
        table = replace(table, columns=table.columns | {"variant_of": _group_ids(table, typed)})
        named = [(name.title(), typed[name]) for name in ("colour", "size") if name in typed]
        named += [(label, table.text(name)) for name, label in _OPTIONS.items() if name in table]
        typed |= variant_rows(table, typed, option_columns(len(table), named))
    return table, typed


def _group_ids(table: Table, typed: Columns) -> pa.ChunkedArray:
    """Shops number items and groups apart, so a group may have the id of an unrelated item.

    That item is the group's parent only if a member's title has all the words of its own.
    """
    groups = table.text("variant_of")
    rows = pa.table({"id": typed["id"], "group": groups, "title": typed["title"]})
    namesakes = rows.filter(pc.and_(pc.equal(groups, ""), pc.is_in(rows["id"], groups.unique())))
    members = defaultdict(list)
    for row in rows.filter(pc.is_in(groups, namesakes["id"].unique())).to_pylist():
        members[row["group"]].append(_words(row["title"]))
    unrelated = [
        row["id"]
        for row in namesakes.to_pylist()
        if not any(not title or _words(row["title"]) <= title for title in members[row["id"]])
    ]
    clashes = pc.is_in(groups, pa.array(unrelated, groups.type))
    return pc.if_else(clashes, pc.replace_substring_regex(groups, "^.", r"group:\0"), groups)


def _words(title: str) -> set[str]:
    return set(re.findall(r"\w+", title.casefold()))


def _single_values(table: Table) -> Columns:
    """The columns whose cells hold several values or sub-attributes, as any table has them."""
    columns = {}
    for name in ("title", "description"):
        if (column := f"structured_{name}") in table:
            contents = table.parsed(column, partial(_content, _parts_of(table, column)), cells.TEXT)
            is_same = table.headers.get(name) == table.headers[column]
            columns[name] = contents if is_same else first_filled(table.text(name, " "), contents)
    if "gtin" in table:
        columns["gtin"] = pc.replace_substring_regex(table.text("gtin", ","), ",.*", "")
    if "sale_dates" in table:
        dates = table.text("sale_dates")
        columns["sale_starts"] = pc.replace_substring_regex(dates, "/.*", "")
        columns["sale_ends"] = pc.replace_substring_regex(dates, "^[^/]*/?", "")
    if "categories" in table:
        rows = _repeated(table, "categories")
        columns["categories"] = text_lists(
            [path for cell in row for path in _paths(cell)] for row in rows
        )
    return columns


def _repeated(table: Table, column: str) -> Iterator[list[str]]:
    """Each row's cells under all the columns of one attribute."""
    names = [name for name in table.columns if name.partition(" ")[0] == column]
    for row in zip(*(table.lists(name).to_pylist() for name in names), strict=True):
        yield [cell for listed in row for cell in listed]


def _paths(cell: str) -> list[str]:
    """A comma separates product types, except in a name such as `Home > Pots, Pans`."""
    paths: list[str] = []
    for value in _VALUE.findall(cell):
        may_continue = paths and value[0].isspace() and '"' not in value
        if may_continue and not (">" in value and ">" in paths[-1]):
            paths[-1] += f",{value}"
        else:
            paths.append(_unquoted(value))
    return paths


def _links(table: Table, typed: Columns) -> Columns:
    gtins = typed["gtin"].to_pylist() if "gtin" in typed else []
    by_gtin = dict(sorted(zip(gtins, typed["id"].to_pylist(), strict=False)))
    names = _parts_of(table, "related")

    def links(row: list[str]) -> Iterator[tuple[str, str]]:
        for value in _VALUE.findall(",".join(row)):
            parts = _parts(value, names)
            if target := parts.get("identifier"):
                is_gtin = parts.get("identifier_type", "").lower() == "gtin"
                kind = parts.get("relationship_type") or "related"
                yield by_gtin.get(target, target) if is_gtin else target, kind

    return link_columns(map(links, _repeated(table, "related")))


def _parts_of(table: Table, column: str) -> Sequence[str]:
    """The sub-attributes in the order that the header names, or else in Google's."""
    if found := _NAMED_PARTS.fullmatch(table.headers[column]):
        return ["_".join(part.lower().split()) for part in found[2].split(":")]
    return _WITH_PARTS.get(header_key(table.headers[column]), SUB_ATTRIBUTES["related_product"])


def _parts(value: str, names: Sequence[str]) -> dict[str, str]:
    """The last part takes the rest, colons and all."""
    parts, start = {}, 0
    for name in names[:-1]:
        if found := _PART.match(value, start):
            parts[name], start = _unquoted(found[1]), found.end()
    return parts | {names[-1]: _unquoted(value[start:])}


def _content(names: Sequence[str], cell: str) -> str:
    """The source type before the content may be left out."""
    has_source = re.match(r'\s*"?(?:default|trained_algorithmic_media|)"?\s*:', cell)
    is_bare = names[0] != "content" and not has_source
    return _unquoted(cell) if is_bare else _parts(cell, names).get("content", "")


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text
