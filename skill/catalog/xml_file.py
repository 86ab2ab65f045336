"""Reads a Google Merchant feed, in RSS or Atom."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from skill.catalog.rows import Row, open_bytes
from skill.errors import InputError


def _fields(item: etree._Element) -> dict[str, object]:
    fields: dict[str, object] = {}
    repeated: dict[str, list[object]] = {"product_highlight": [], "product_detail": []}
    for child in item.iterchildren(etree.Element):
        name = etree.QName(child).localname
        nested = child.find("*") is not None and name != "description"
        value = _fields(child) if nested else "".join(child.itertext()) or child.get("href", "")
        if name in repeated:
            repeated[name].append(value)
        else:
            fields.setdefault(name, value)
    return fields | {name: values for name, values in repeated.items() if values}


def read_feed(path: Path) -> Iterator[Row]:
    """Yield each item. Entities are never expanded, and nothing is fetched."""
    with open_bytes(path) as file:
        items = etree.iterparse(
            file, tag=("{*}item", "{*}entry"), resolve_entities=False, no_network=True
        )
        try:
            for _, item in items:
                yield Row(item.sourceline or 0, _fields(item))
                item.clear()
        except etree.XMLSyntaxError as error:
            hint = "; write a bare & as &amp;" if "EntityRef" in error.msg else ""
            cause = f"malformed XML ({error.msg}){hint}"
            raise InputError(f"{path}, line {error.lineno}: {cause}") from error
