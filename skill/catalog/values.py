"""Turns cells into typed values. Each parser raises `ValueError` with the cause."""

import csv
import datetime
import json
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import lxml.html
from dateutil import parser as dates
from price_parser import Price

from skill.catalog.records import UNNAMED_OPTION, Availability, Review
from skill.catalog.rows import FIELD_LIMIT, NESTING_LIMIT, column_key

_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|&#?\w+;")
_BLOCKS = ("p", "div", "br", "li", "tr", "ul", "ol", "table", *(f"h{n}" for n in range(1, 7)))
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CURRENCY = r"(?:[^\W\d_]{0,3}[^\w\s#+−(.,%-]?)"
_PRICE = re.compile(rf"{_CURRENCY}\s?(?P<amount>\.?\d(?:[\d.,' ]{{0,18}}\d)?)\s?{_CURRENCY}")
_CURRENCY_SIGNS = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "₹": "INR"}
_STOCK_WORDS: dict[Availability, str] = {
    "in_stock": "true yes y instock available limitedavailability unlimited",
    "sold_out": "false no n outofstock soldout unavailable",
    "backorder": "backorder onbackorder",
    "preorder": "preorder",
}
_STOCK = {word: state for state, words in _STOCK_WORDS.items() for word in words.split()}
_APPROVED = {"approved", "ok", "accepted", "answered", "public", "visible", "y"}
_SHOP = {"yes", "true", "1", "shop", "store", "merchant", "seller", "admin", "staff", "storeowner"}
# Columns that a shop keeps for itself, which must never be read out as attributes.
_PRIVATE = re.compile(
    r"\b(?:costs?|margin|markup|profit|supplier|wholesale|internal|private|notes?|comments?|tax|seo"
    r"|meta|created|updated|modified|id|barcode|ean|upc|gtin|email|phone|warehouse|bin|location"
    r"|price|sales|sold|revenue|inventory|reorder|url|images?|link|slug|hs|commission)\b"
)
_SHORTCODE = re.compile(r"\[/?[a-z]+_\w+(?: [^\]]*)?\]|\[/[a-z]+\]|\[[a-z]+(?: \w+=[^\]]*)\]")
_ESCAPED_MARKUP = re.compile(r"</(?:style|script|p|div|span|li|ul)>|<br ?/?>")
_DATE = re.compile(r"\w+\W+\w+\W+\d{2,4}")
_LIVE = {"true", "yes", "y", "visible", "1", "active", "publish", "published", "enabled", "live"}
_NOT_LIVE = {
    *(
        "false",
        "no",
        "n",
        "hidden",
        "0",
        "-1",
        "'-1",
        "2",
        "draft",
        "archived",
        "unlisted",
        "private",
    ),
    *("pending", "future", "trash", "disabled", "inactive", "unpublished"),
}
_ID_BYTES = 600  # as JSON; a session carries a dozen ids, within Alexa's limit on a response
_EXACT_DIGITS = 15  # a spreadsheet rounds longer numbers


def text(value: object) -> str:
    """Read a cell as text, whole numbers without a decimal point."""
    if isinstance(value, dict | list):
        raise ValueError("should be text")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    plain = "" if value is None else str(value)
    if len(plain) > FIELD_LIMIT:
        raise ValueError(f"is longer than {FIELD_LIMIT:,} characters")
    return _UNPRINTABLE.sub(" ", plain).replace("\r\n", "\n").replace("\xa0", " ").strip()


def identifier(value: object) -> str:
    """Read an id, unless a spreadsheet has already rounded it."""
    rounded = isinstance(value, float) and abs(value) >= 10**_EXACT_DIGITS
    if rounded or re.fullmatch(r"\d[.,]\d+E\+\d+", text(value)):
        raise ValueError(f"{value} was rounded by a spreadsheet; format the column as text")
    if len(json.dumps(text(value))) > _ID_BYTES:
        raise ValueError(f"is longer than {_ID_BYTES} bytes")
    return text(value)


def _without_tags(markup: str) -> str:
    root = lxml.html.fragment_fromstring(f"<br>{markup}", create_parent=True)
    for hidden in list(root.iter("script", "style")):
        hidden.drop_tree()
    for element in root.iter(*_BLOCKS, "td", "th"):
        gap = "\n" if element.tag in _BLOCKS else " "
        element.text, element.tail = gap + (element.text or ""), gap + (element.tail or "")
    return str(root.text_content())


def prose(value: object) -> str:
    """Read text that may be HTML, with a line for each block."""
    # WooCommerce writes a line break as a backslash and an n.
    plain = _SHORTCODE.sub("\n", text(value).replace("\\r", "").replace("\\n", "\n"))
    if _MARKUP.search(plain):
        plain = _without_tags(plain)
    if _ESCAPED_MARKUP.search(plain):  # a page builder's, inside the HTML
        plain = _without_tags(plain)
    return "\n".join(filter(None, (" ".join(line.split()) for line in plain.splitlines())))


def line(value: object) -> str:
    """Read one line of text that may be HTML."""
    return " ".join(prose(value).split())


def price(value: object) -> str | None:
    """Read a price as decimal text. Shops write 0 for "none"."""
    written = unicodedata.normalize("NFKC", text(value))
    if not written:
        return None
    if not (found := _PRICE.fullmatch(written)):
        raise ValueError(f"{written[:40]!r} is not a price")
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", found["amount"]):
        raise ValueError(f"{written!r} could be thousands or a fraction; give two decimals")
    point = None if isinstance(value, str) else "."
    amount = Price.fromstring(found["amount"], decimal_separator=point).amount
    if amount is None:
        raise ValueError(f"{written!r} is not a price")
    return str(amount.quantize(Decimal("0.01"))) if amount else None


def currency(value: object) -> str:
    """Read a currency code or sign, alone or beside an amount."""
    sign = re.sub(r"[\d\s.,']", "", unicodedata.normalize("NFKC", text(value))).upper()
    return _CURRENCY_SIGNS.get(sign, sign)


def availability(value: object) -> Availability:
    """Read whether something is in stock, from a word or a count."""
    key = column_key(text(value))
    if re.fullmatch(r"-?\d+(?:\.\d+)?", text(value)):
        return "in_stock" if float(text(value)) > 0 else "sold_out"
    if key and key not in _STOCK:
        raise ValueError(f"{text(value)[:40]!r} is neither yes nor no")
    return _STOCK.get(key, "")


def approved(states: Any) -> bool:
    """Tell whether a review or an answer may be heard. An unknown status says that it may not."""
    given = (text(state).casefold() for state in (states if isinstance(states, list) else [states]))
    return all(state in _LIVE | _APPROVED for state in given if state)


def stars(value: object) -> float | None:
    """Read a rating out of five."""
    if not (written := text(value)):
        return None
    found = re.fullmatch(r"([0-5](?:[.,]\d+)?)(?: ?(?:/ ?5|out of 5|stars?))?", written)
    if not found or (rating := float(found[1].replace(",", "."))) > 5:
        raise ValueError(f"{written[:40]!r} is not a rating out of five")
    return rating or None


def count(value: object) -> int | None:
    """Read a whole number."""
    if (written := text(value).replace(",", "")) and not re.fullmatch(r"\d{1,9}", written):
        raise ValueError(f"{written[:40]!r} is not a count")
    return int(written) if written else None


def is_private(column: str) -> bool:
    """Tell a column of the shop's own affairs from one that describes a product."""
    return bool(_PRIVATE.search(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", column).lower()))


def published(value: object) -> bool:
    """Read a publishing status, as any of the shop systems writes it."""
    status = text(value).casefold()
    if status and status not in _LIVE | _NOT_LIVE:
        raise ValueError(f"{status[:40]!r} is not a known status")
    return status not in _NOT_LIVE


def day(value: object, *, month_first: bool = False) -> str:
    """Read a date, if it can only be read one way or its layout puts the month first."""
    written = text(value)[:40]
    try:
        if re.match(r"\d{4}[-/]\d\d[-/]\d\d", written):
            return datetime.date.fromisoformat(written[:10].replace("/", "-")).isoformat()
        orders = {False, not month_first} if _DATE.match(written) else set()
        days = {dates.parse(written, dayfirst=order, ignoretz=True).date() for order in orders}
    except (ValueError, OverflowError):
        days = set()
    if written and len(days) != 1:
        raise ValueError(f"{written!r} should be written as YYYY-MM-DD")
    return written and days.pop().isoformat()


def _unfolded(value: object, opening: str) -> object:
    """Parse the JSON in a cell, as CSV holds lists and objects."""
    if not (isinstance(value, str) and re.match(opening, value)):
        return value
    try:
        return json.loads(text(value))
    except (json.JSONDecodeError, RecursionError):
        raise ValueError("is not valid JSON") from None


def _items(value: object) -> list[object]:
    value = _unfolded(value, r'\s*\[\s*["{\]]')
    if isinstance(value, str) and re.fullmatch(r'".*", ?".*"', value):  # Google's repeated field
        return [*next(csv.reader([value], skipinitialspace=True))]
    return value if isinstance(value, list) else [*re.split(r"[|\n]", text(value))]


def list_of(parse: Callable[[object], str]) -> Callable[[object], tuple[str, ...]]:
    """Make a parser for a JSON list, or for a cell with `|` or line breaks between items."""

    def item_text(item: object) -> str:
        if isinstance(item, dict):
            named = {column_key(key): value for key, value in item.items()}
            item = named.get("answertext", named.get("text", item))
        return parse(item)

    return lambda value: tuple(filter(None, map(item_text, _items(value))))


def _attribute_value(value: object, depth: int = 0) -> str:
    if depth > NESTING_LIMIT:
        raise ValueError(f"is nested more than {NESTING_LIMIT} deep")
    if isinstance(value, dict):
        return ", ".join(f"{key} {_attribute_value(v, depth + 1)}" for key, v in value.items())
    if isinstance(value, list):
        return ", ".join(_attribute_value(item, depth + 1) for item in value)
    return ("yes" if value else "no") if isinstance(value, bool) else line(value)


def attributes(value: object) -> dict[str, str]:
    """Read a JSON object of named values."""
    value = _unfolded(value, r"\s*\{") or {}
    if not isinstance(value, dict):
        raise ValueError("should be a JSON object")
    return {text(name): said for name, item in value.items() if (said := _attribute_value(item))}


def tags(value: object) -> tuple[str, ...]:
    """Read a list whose items may also have commas between them."""
    parts = (part for item in list_of(line)(value) for part in item.split(","))
    return tuple(dict.fromkeys(filter(None, (part.strip(" \\") for part in parts))))


def reviews(value: object) -> tuple[Review, ...]:
    """Read reviews, each a text or an object with its stars."""
    given = (item if isinstance(item, dict) else {"text": item} for item in _items(value) if item)
    return tuple(Review(line(r.get("text")), stars(r.get("stars", r.get("rating")))) for r in given)


def _variant(item: dict[str, Any]) -> dict[str, Any]:
    name = line(item.get("title", item.get("name")))
    fields = {"availability" if key == "available" else key: value for key, value in item.items()}
    known = ("sku", "asin", "price", "sale_price", "sale_starts", "sale_ends", "availability")
    return {key: PARSERS[key](fields[key]) for key in known if key in fields} | {
        "id": identifier(item.get("id")),
        "options": attributes(item.get("options")) or ({UNNAMED_OPTION: name} if name else {}),
    }


def variants(value: object) -> tuple[dict[str, Any], ...]:
    """Read the fields of variants, each a name or an object."""
    given = (item if isinstance(item, dict) else {"title": item} for item in _items(value) if item)
    return tuple(map(_variant, given))


PARSERS: dict[str, Callable[[object], object]] = {
    **dict.fromkeys(("id", "product", "parent", "variant_id", "asin", "sku"), identifier),
    **dict.fromkeys(("title", "short_title", "brand", "category", "shipping_weight"), line),
    **dict.fromkeys(("url", "image", "question", "answer"), text),
    **dict.fromkeys(("price", "sale_price"), price),
    **dict.fromkeys(("sale_starts", "sale_ends"), day),
    **dict.fromkeys(("description", "review"), prose),
    **dict.fromkeys(("aliases", "other_names"), list_of(identifier)),
    **dict.fromkeys(("attributes", "options", "asins"), attributes),
    **dict.fromkeys(("stars", "rating"), stars),
    "bullets": list_of(prose),
    "category_path": list_of(line),
    "answers": list_of(text),
    "audience": lambda value: " ".join(list_of(line)(value)),
    "by_shop": lambda value: column_key(text(value)) in _SHOP,
    "approved": approved,
    "availability": availability,
    "currency": currency,
    "published": published,
    "rating_count": count,
    "reviews": reviews,
    "tags": tags,
    "variants": variants,
}
"""The parser of each field that a row can give."""
