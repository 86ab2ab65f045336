"""What each shop system's export means beyond its column names. A rule amends a row's fields."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from skill.catalog import values
from skill.catalog.records import UNNAMED_OPTION
from skill.catalog.updating import Fields

_MEASURE_COLUMN = re.compile(r"(weight|length|width|height) \((\w+)\)", re.IGNORECASE)
_ATTRIBUTE_COLUMN = re.compile(r"(?:meta:attribute_|attribute:)(?:pa_)?(.+)", re.IGNORECASE)
_METAFIELD_COLUMN = re.compile(
    r"(?P<label>.+) \(product\.metafields\.(?P<space>[^.]+)\.[^)]+\)"
    r"|metafield: (?P<namespace>\w+)\.(?P<key>\w+).*",
    re.IGNORECASE,
)
_APP_DATA = re.compile(r"gid://|^\s*[{<]|^https?://")
_MAGENTO_FLAGS = {"has_options", "required_options", "quantity_and_stock_status", "shipment_type"}
_GOOGLE_OPTIONS = ("color", "size", "material", "pattern")


@dataclass(frozen=True)
class Source:
    """A row as it was written."""

    row: Fields
    cells: Fields
    """By folded name."""
    leader: Fields
    """The cells of the product's own row, for a variant that follows it."""

    def text(self, *columns: str) -> str:
        """Give the first of some cells that has a value."""
        return next(filter(None, (values.text(self.cells.get(name)) for name in columns)), "")

    def numbered(self, name: str, value: str) -> dict[str, str]:
        """Read pairs of columns such as "Option1 Name" and "Option1 Value"."""
        pairs = {}
        for number in range(1, 30):
            if given := self.text(value.format(number)):
                named = self.text(name.format(number)) or self.leader.get(name.format(number))
                is_named = named and str(named).lower() != "title"
                pairs[str(named) if is_named else f"{UNNAMED_OPTION} {number}"] = given
        return pairs

    def lead(self) -> None:
        """Make this the row that the following variants belong to."""
        self.leader.clear()
        self.leader.update(self.cells)


def _first_of_list(fields: Fields, field: str, separator: str) -> None:
    if field in fields:
        fields[field] = re.split(separator, values.text(fields[field]))[0]


def _split(text: object, separator: str) -> list[str]:
    parts = re.split(separator, values.text(text))
    return [part for part in (part.replace("\\,", ",").strip(" ,") for part in parts) if part]


def _categories(fields: Fields, between_paths: str, between_levels: str) -> None:
    """Of several category paths, the deepest gives the kind, and the others' ends are tags."""
    if "category" in fields:
        paths = [
            _split(p, between_levels)
            for p in _split(values.line(fields["category"]), between_paths)
        ]
        paths = [path for path in paths if path and not path[-1].isdigit()]
        deepest = max(paths, key=len, default=[""])
        fields |= {"category": deepest[-1], "category_path": deepest}
        if others := [path[-1] for path in paths if path is not deepest]:
            fields["tags"] = [*values.tags(fields.get("tags")), *others]


def _amount(cell: object) -> Decimal:
    """Read an amount to calculate with. A bad one is reported when its own field is read."""
    try:
        sign = -1 if values.text(cell).startswith("-") else 1
        return sign * Decimal(values.price(values.text(cell).lstrip("-")) or 0)
    except ValueError:
        return Decimal()


def _reduced_from(fields: Fields, was: str) -> None:
    if "price" in fields:
        on_sale = _amount(was) > _amount(fields["price"]) > 0
        fields |= {"price": was, "sale_price": fields["price"]} if on_sale else {"sale_price": None}


def _discount(fields: Fields, amount: object, percent: object) -> None:
    price = _amount(fields.get("price"))
    off = _amount(amount) + price * _amount(percent) / 100
    fields["sale_price"] = float(price - off) if 0 < off < price else None


def _metafields(row: Fields) -> dict[str, str]:
    found = {}
    for column, cell in row.items():
        if named := _METAFIELD_COLUMN.fullmatch(str(column)):
            space, name = named["space"] or named["namespace"], named["label"] or named["key"]
            is_for_shoppers = "-" not in space and space not in ("global", "reviews")
            if is_for_shoppers and not (
                _APP_DATA.search(values.text(cell)) or values.is_private(name)
            ):
                found[name] = values.text(cell).replace("; ", ", ")
    return found


def _shopify(fields: Fields, source: Source) -> None:
    if source.text("title"):
        source.lead()
        fields["attributes"] = _metafields(source.row)
    _categories(fields, r"\n", ">")
    states = [
        source.cells[c]
        for c in ("published", "publishedononlinestore", "status")
        if c in source.cells
    ]
    if source.text("title") or any(map(values.text, states)):
        fields["published"] = all(map(values.published, states))
    _reduced_from(fields, source.text("variantcompareatprice", "compareatprice"))
    count = source.text("variantinventoryqty", "inventoryquantity")
    trackers = [c for c in ("variantinventorytracker", "inventorytracker") if c in source.cells]
    if count and (source.text(*trackers) or not trackers):
        policy = source.text("variantinventorypolicy", "continuesellingwhenoutofstock").lower()
        goes_on = policy in ("continue", "true") and _amount(count) <= 0
        fields["availability"] = "" if goes_on else count
    elif count:
        fields["availability"] = ""
    if _amount(grams := source.text("variantgrams", "weightvaluegrams")):
        fields["shipping_weight"] = f"{round(_amount(grams))} g"
    options = source.numbered("option{}name", "option{}value")
    fields["options"] = {k: v for k, v in options.items() if v.lower() != "default title"}
    # A price list may name a variant by its handle and SKU alone.
    fields["is_variant"] = not (source.text("title") or options) and bool(fields.get("sku"))
    if not source.text("title"):
        for name in [name for name, value in fields.items() if value in ("", None, [""])]:
            del fields[name]


def _woocommerce(fields: Fields, source: Source) -> None:
    _categories(fields, r"(?<!\\),|\|", ">")
    _first_of_list(fields, "image", r", | ! |\|")
    named = source.numbered("attribute{}name", "attribute{}values")
    named = {name: value.replace("\\,", ",") for name, value in named.items()}
    for column, value in source.row.items():
        if (found := _ATTRIBUTE_COLUMN.fullmatch(column)) and values.text(value):
            named[found[1]] = values.text(value).replace("|", ", ")
    parent = values.text(fields.get("parent")).removeprefix("id:")
    fields["parent"] = "" if parent == "0" else parent
    if fields["parent"]:
        fields["options"] = dict(named) or {UNNAMED_OPTION: values.text(fields.get("title"))}
    for column, value in source.row.items():
        if (found := _MEASURE_COLUMN.fullmatch(column)) and values.text(value).strip("0.,"):
            named[found[1].capitalize()] = f"{values.text(value)} {found[2].lower()}"
    fields["attributes"] = {name: value for name, value in named.items() if name != value}
    fields["page_only"] = bool(re.search("grouped|external", source.text("type", "taxproducttype")))
    if source.text("visibilityincatalog", "visibility").lower() == "hidden":
        fields["published"] = False


def _magento(fields: Fields, source: Source) -> None:
    if source.text("storeviewcode") not in ("", "default"):
        for name in fields.keys() - {"id"}:  # another language's wording of the same product
            del fields[name]
        return
    _categories(fields, ",", "/")
    pairs = re.findall(r"(\w+)=(.*?)(?=,\w+=|$)", source.text("additionalattributes"), re.DOTALL)
    fields["attributes"] = {
        name: value.strip('"').replace("|", ", ")
        for name, value in pairs
        if name not in _MAGENTO_FLAGS and not values.is_private(name)
    }
    # A configurable product lists its variants, which have rows of their own.
    fields["variants"] = [
        {"id": sku, "sku": sku, "options": dict(re.findall(r",(\w+)=([^,]*)", options))}
        for sku, options in re.findall(
            r"sku=([^,|]+)([^|]*)", source.text("configurablevariations")
        )
    ]
    fields["is_part"] = source.text("visibility").lower() == "not visible individually"


def _google_merchant(fields: Fields, source: Source) -> None:
    if values.text(fields.get("category")).isdigit():  # a number in Google's taxonomy
        fields["category"] = f"category {values.text(fields['category'])}"
    _categories(fields, r"\n", ">")
    named = {name: value for name in _GOOGLE_OPTIONS if (value := source.text(name))}
    if fields.get("parent"):
        fields |= {
            "options": named or {UNNAMED_OPTION: fields.get("title", "")},
            "sku": fields["id"],
        }
        named = {}
    details = [d for d in source.cells.get("productdetail") or () if isinstance(d, dict)]
    fields["attributes"] = named | {
        d.get("attribute_name"): d.get("attribute_value") for d in details
    }
    starts, _slash, ends = source.text("salepriceeffectivedate").partition("/")
    fields |= {"sale_starts": starts, "sale_ends": ends}


def _as_variant(fields: Fields, product: object, options: dict[str, str]) -> None:
    """Keep only what a variant's row says of the variant."""
    kept = ("price", "sale_price", "availability", "sku", "variant_id")
    own = {name: fields[name] for name in kept if name in fields}
    shown = values.published(fields.get("published"))
    fields.clear()
    fields |= own | {
        "id": product,
        "options": options,
        "is_variant": True,
        "variant_published": shown,
    }


def _bigcommerce(fields: Fields, source: Source) -> None:
    kind = source.text("item", "itemtype").lower()
    if kind == "product":
        source.lead()
        _categories(fields, ";", "/")
    tracking = values.text(
        source.leader.get("inventorytracking", source.leader.get("trackinventory"))
    )
    if not re.search("product" if kind == "product" else "variant|option", tracking.lower()):
        fields["availability"] = ""
    product = source.leader.get("id", source.leader.get("productid"))
    if kind in ("variant", "sku"):
        pairs = re.findall(
            r"Name=([^|]*)\|Value=([^|\n]*?)(?=Type=|\||\n|$)", source.text("options")
        )
        pairs = pairs or re.findall(r"\[\w+\]([^=]+)=([^:,]+)", source.text("productname"))
        _as_variant(fields, product, dict(pairs))
    elif kind != "product":  # an image, a video or a rule
        fields.clear()
        fields["id"] = product


def _wix(fields: Fields, source: Source) -> None:
    kind = source.text("fieldtype").lower()
    options = source.numbered("productoptionname{}", "productoptiondescription{}")
    options |= source.numbered("productoptionname{}", "productoptionchoices{}")
    options = {name: re.sub(r"#[0-9a-fA-F]{6}:", "", value) for name, value in options.items()}
    if kind == "product":
        source.lead()
        _categories(fields, ";", ">")
        fields["choices"] = {name: _split(value, ";") for name, value in options.items()}
        fields["attributes"] = source.numbered(
            "additionalinfotitle{}", "additionalinfodescription{}"
        )
    elif kind == "variant":
        price = fields.get("price") or source.leader.get("price")
        fields["price"] = float(_amount(price) + _amount(source.text("surcharge")))
        _as_variant(fields, fields["id"], options)
    elif kind not in ("media", ""):
        raise ValueError(f"fieldType {kind[:40]!r} is neither Product nor Variant")
    else:
        for name in fields.keys() - {"id"}:
            del fields[name]
        return
    _reduced_from(fields, source.text("strikethroughprice"))
    if _amount(off := source.leader.get("discountvalue")):
        is_percent = values.text(source.leader.get("discountmode")).lower() == "percent"
        _discount(fields, *((0, off) if is_percent else (off, 0)))


def _squarespace(fields: Fields, source: Source) -> None:
    if source.text("onsale").lower() != "yes":
        fields["sale_price"] = None
    options = source.numbered("optionname{}", "optionvalue{}")
    if source.text("title"):
        source.lead()
        _categories(fields, ",", "/")
        fields["options"] = options
    else:
        leader = source.leader.get("productidnoneditable") or source.leader.get("producturl")
        _as_variant(fields, fields.get("id") or leader, options)


def _square(fields: Fields, source: Source) -> None:
    _categories(fields, ",", ">")
    if source.text("price").lower() == "variable":  # the till asks for it
        fields["price"] = None
    counts = [
        v for k, v in source.cells.items() if k.startswith("currentquantity") and values.text(v)
    ]
    fields["availability"] = float(sum(map(_amount, counts))) if counts else ""
    hidden = source.text("squareonlineitemvisibility", "visibility").lower() in (
        "hidden",
        "unavailable",
        "private",
    )
    fields["published"] = not (hidden or source.text("archived").lower() in ("y", "yes"))
    name = source.text("variationname")
    fields["options"] = source.numbered("optionname{}", "optionvalue{}") or (
        {UNNAMED_OPTION: name} if name.lower() not in ("", "regular") else {}
    )


def _etsy(fields: Fields, source: Source) -> None:
    listed = source.numbered("variation{}name", "variation{}values")
    fields["choices"] = {name: _split(value, ",") for name, value in listed.items()}
    fields["aliases"] = _split(source.text("sku"), ",")
    fields["tags"] = source.text("tags").replace("_", " ")
    fields["attributes"] = {"Materials": source.text("materials").replace("_", " ")}


def _prestashop(fields: Fields, source: Source) -> None:
    _categories(fields, ",", "/")
    _first_of_list(fields, "image", ",")
    _discount(fields, source.text("discountamount"), source.text("discountpercent"))
    features = _split(
        source.text("featurenamevalueposition", "featurenamevaluepositioncustomized"), ","
    )
    fields["attributes"] = dict(item.split(":")[:2] for item in features if ":" in item)
    if source.text("visibility").lower() == "none" or source.text("status") == "0":
        fields["published"] = False


def _plain_products(fields: Fields, _: Source) -> None:
    if ">" in values.text(fields.get("category")):
        _categories(fields, r"\n", ">")


RULES: dict[str, Callable[[Fields, Source], None]] = {
    "shopify": _shopify,
    "woocommerce": _woocommerce,
    "woocommerce_plugin": _woocommerce,
    "magento": _magento,
    "google_merchant": _google_merchant,
    "bigcommerce": _bigcommerce,
    "wix": _wix,
    "squarespace": _squarespace,
    "square": _square,
    "etsy": _etsy,
    "prestashop": _prestashop,
    "products": _plain_products,
}
