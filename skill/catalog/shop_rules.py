"""What each shop system's export means beyond its column names.

A rule amends a row's fields, given its cells by folded name and the row as it was written.
"""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from skill.catalog import values

_Cells = dict[str, Any]
_MEASURE_COLUMN = re.compile(r"(weight|length|width|height) \((\w+)\)", re.IGNORECASE)
_ATTRIBUTE_COLUMN = re.compile(r"(?:meta:attribute_|attribute:)(?:pa_)?(.+)", re.IGNORECASE)
_MAGENTO_FLAGS = {"has_options", "required_options", "quantity_and_stock_status", "shipment_type"}
_GOOGLE_OPTIONS = ("color", "size", "material", "pattern")


def _first(cells: _Cells, *columns: str) -> str:
    return next(filter(None, (values.text(cells.get(column)) for column in columns)), "")


def _first_of_list(fields: _Cells, field: str, separator: str) -> None:
    if field in fields:
        fields[field] = re.split(separator, values.text(fields[field]))[0]


def _leaf_category(fields: _Cells, between_paths: str, between_levels: str) -> None:
    """Of several category paths, take the end of the deepest."""
    if "category" in fields:
        paths = re.split(between_paths, values.line(fields["category"]))
        deepest = max((path.split(between_levels) for path in paths), key=len)
        fields["category"] = deepest[-1].replace("\\,", ",")


def _shopify(fields: _Cells, cells: _Cells, _: _Cells) -> None:
    _leaf_category(fields, r"\n", ">")
    states = (cells.get("published", cells.get("publishedononlinestore")), cells.get("status"))
    fields["published"] = all(map(values.published, states))
    was = _first(cells, "variantcompareatprice", "compareatprice")
    before, now = (values.price(amount) for amount in (was, fields.get("price")))
    on_sale = before and now and Decimal(before) > Decimal(now)
    fields |= {"price": was, "sale_price": now} if on_sale else {"sale_price": None}
    count = _first(cells, "variantinventoryqty", "inventoryquantity")
    if count and _first(cells, "variantinventorytracker", "inventorytracker"):
        policy = _first(cells, "variantinventorypolicy", "continuesellingwhenoutofstock")
        fields["available"] = float(count) > 0 or policy.lower() in ("continue", "true")
    options = [_first(cells, f"option{n}value") for n in (1, 2, 3)]
    if options[0] and options[0].lower() != "default title":
        fields["option"] = " ".join(filter(None, options))


def _woocommerce(fields: _Cells, cells: _Cells, row: _Cells) -> None:
    _leaf_category(fields, r"(?<!\\),|\|", ">")
    _first_of_list(fields, "image", r", | ! |\|")
    named = {
        name: _first(cells, f"attribute{n}values").replace("\\,", ",")
        for n in range(1, 30)
        if (name := _first(cells, f"attribute{n}name"))
    }
    for column, value in row.items():
        if found := _ATTRIBUTE_COLUMN.fullmatch(column):
            named[found[1]] = values.text(value).replace("|", ", ")
    parent = values.text(fields.get("parent")).removeprefix("id:")
    fields["parent"] = "" if parent == "0" else parent
    if fields["parent"]:
        fields["option"] = " ".join(filter(None, named.values())) or fields.get("title")
    for column, value in row.items():
        if (found := _MEASURE_COLUMN.fullmatch(column)) and values.text(value).strip("0.,"):
            named[found[1].capitalize()] = f"{values.text(value)} {found[2].lower()}"
    fields["attributes"] = {name: value for name, value in named.items() if name != value}
    if _first(cells, "visibilityincatalog", "visibility").lower() == "hidden":
        fields["published"] = False


def _magento(fields: _Cells, cells: _Cells, _: _Cells) -> None:
    if _first(cells, "storeviewcode") not in ("", "default"):
        for name in fields.keys() - {"id"}:  # another language's wording of the same product
            del fields[name]
        return
    _leaf_category(fields, ",", "/")
    pairs = re.findall(r"(\w+)=(.*?)(?=,\w+=|$)", _first(cells, "additionalattributes"), re.DOTALL)
    fields["attributes"] = {
        name: value.strip('"').replace("|", ", ")
        for name, value in pairs
        if name not in _MAGENTO_FLAGS
    }
    # A configurable product lists its variants, which have rows of their own.
    fields["variants"] = [
        {"id": sku, "title": " ".join(re.findall(r"=([^,]*)", options))}
        for sku, options in re.findall(
            r"sku=([^,|]+)([^|]*)", _first(cells, "configurablevariations")
        )
    ]
    if _first(cells, "visibility").lower() == "not visible individually":
        fields["published"] = False


def _google_merchant(fields: _Cells, cells: _Cells, _: _Cells) -> None:
    _leaf_category(fields, r"\n", ">")
    if values.text(fields.get("category")).isdigit():  # a number in Google's taxonomy
        fields["category"] = f"category {fields['category']}"
    named = {name: _first(cells, name) for name in _GOOGLE_OPTIONS}
    if fields.get("parent"):
        fields["option"] = " ".join(filter(None, named.values())) or fields.get("title")
        named = {}
    details = [d for d in cells.get("productdetail") or () if isinstance(d, dict)]
    fields["attributes"] = named | {
        d.get("attribute_name"): d.get("attribute_value") for d in details
    }
    starts, _slash, ends = _first(cells, "salepriceeffectivedate").partition("/")
    fields |= {"sale_starts": starts, "sale_ends": ends}


RULES: dict[str, Callable[[_Cells, _Cells, _Cells], None]] = {
    "shopify": _shopify,
    "woocommerce": _woocommerce,
    "woocommerce_plugin": _woocommerce,
    "magento": _magento,
    "google_merchant": _google_merchant,
}
