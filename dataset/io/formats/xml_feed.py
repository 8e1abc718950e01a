"""The items of an RSS or Atom feed, such as Google Merchant's."""

import io
from collections.abc import Iterator
from typing import Any

from dataset.errors import InputError
from dataset.io.formats.records import Record, table_from_records
from dataset.io.headers import TableSpec
from dataset.io.input_file import InputFile
from dataset.io.table import Table

_ITEMS = ("{*}item", "{*}entry", "{*}product")
_GOOGLE = "base.google.com"
SUB_ATTRIBUTES = {
    "related_product": ("relationship_type", "identifier_type", "identifier"),
    "structured_title": ("digital_source_type", "content"),
    "structured_description": ("digital_source_type", "content"),
}
"""Google's attributes that have parts, in the order in which a text feed has them."""


def read_xml(file: InputFile, spec: TableSpec) -> Table:
    return table_from_records(file.name, _records(file), spec)


def _records(file: InputFile) -> Iterator[Record]:
    from lxml import etree

    content = io.BytesIO(file.read().lstrip())
    items: Any = etree.iterparse(
        content, tag=_ITEMS, resolve_entities=False, load_dtd=False, no_network=True
    )
    try:
        for _, item in items:
            if next(item.iterancestors(*_ITEMS), None) is not None:
                continue
            declared: Any = item.getroottree().docinfo.internalDTD
            if declared is not None and declared.entities():
                raise InputError(f"{file.name} declares XML entities, which are not read")
            yield item.sourceline, 0, _fields(item)
            item.clear()
    except etree.XMLSyntaxError as error:
        cause = next((f"{e.message}, line {e.line}" for e in items.error_log), error.msg)
        raise InputError(f"{file.name}: broken XML, {cause}") from error


def _fields(item: Any) -> dict[str, Any]:
    """Google's fields go before the feed's own of the same name. A repeated field is a list."""
    own: dict[str, list[str]] = {}
    googles: dict[str, list[str]] = {}
    for field in item.iterchildren("*"):
        namespace, _, name = field.tag.rpartition("}")
        text = _text(field, name) or field.get("href", "")
        if field.get("rel", "alternate") == "alternate":
            (googles if _GOOGLE in namespace else own).setdefault(name, []).append(text)
    return {name: texts if texts[1:] else texts[0] for name, texts in (own | googles).items()}


def _text(field: Any, name: str) -> str:
    """Sub-attributes are found by name, and spelled as in a text feed."""
    if name in SUB_ATTRIBUTES and field.find("*") is not None:
        parts = (field.findtext(f"{{*}}{part}", "").strip() for part in SUB_ATTRIBUTES[name])
        return ":".join('"{}"'.format(part.replace('"', '""')) for part in parts)
    return " ".join(filter(None, map(str.strip, field.itertext("*"))))
