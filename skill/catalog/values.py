"""Turns cells into typed values. Each parser raises `ValueError` with the cause."""

import datetime
import json
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal

import lxml.html
from price_parser import Price

from skill.catalog.records import Variant
from skill.catalog.rows import FIELD_LIMIT, NESTING_LIMIT, column_key

_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|&#?\w+;")
_BLOCKS = ("p", "div", "br", "li", "tr", "ul", "ol", "table", *(f"h{n}" for n in range(1, 7)))
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CURRENCY = r"(?:[^\W\d_]{0,3}[^\w\s#+−(.,%-]?)"
_PRICE = re.compile(rf"{_CURRENCY}\s?(?P<amount>\.?\d(?:[\d.,' ]{{0,18}}\d)?)\s?{_CURRENCY}")
_CURRENCY_SIGNS = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "₹": "INR"}
_FLAGS = {
    **dict.fromkeys(("true", "yes", "y", "instock", "available", "limitedavailability"), True),
    **dict.fromkeys(("false", "no", "n", "outofstock", "soldout", "unavailable"), False),
    **dict.fromkeys(("preorder", "backorder", "onbackorder"), False),
}
_LIVE = {"true", "yes", "1", "active", "publish", "published", "enabled", "live"}
_NOT_LIVE = {
    *("false", "no", "0", "-1", "'-1", "2", "draft", "archived", "unlisted", "private"),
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


def prose(value: object) -> str:
    """Read text that may be HTML, with a line for each block."""
    plain = text(value)
    if _MARKUP.search(plain):
        # WooCommerce writes a line break as a backslash and an n.
        root = lxml.html.fragment_fromstring(
            "<br>" + plain.replace("\\n", "\n"), create_parent=True
        )
        for hidden in list(root.iter("script", "style")):
            hidden.drop_tree()
        for element in root.iter(*_BLOCKS, "td", "th"):
            gap = "\n" if element.tag in _BLOCKS else " "
            element.text, element.tail = gap + (element.text or ""), gap + (element.tail or "")
        plain = root.text_content()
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


def flag(value: object) -> bool | None:
    """Read whether something is in stock."""
    key = column_key(text(value))
    if re.fullmatch(r"-?\d+", text(value)):  # a count
        return int(text(value)) > 0
    if key and key not in _FLAGS:
        raise ValueError(f"{text(value)[:40]!r} is neither yes nor no")
    return _FLAGS.get(key)


def published(value: object) -> bool:
    """Read a publishing status, as any of the shop systems writes it."""
    status = text(value).casefold()
    if status and status not in _LIVE | _NOT_LIVE:
        raise ValueError(f"{status[:40]!r} is not a known status")
    return status not in _NOT_LIVE


def day(value: object) -> str:
    """Read a date. Only year-first dates are beyond doubt."""
    written = text(value)
    try:
        return written and datetime.date.fromisoformat(written[:10].replace("/", "-")).isoformat()
    except ValueError:
        raise ValueError(f"{written[:40]!r} should be written as YYYY-MM-DD") from None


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


def variants(value: object) -> tuple[Variant, ...]:
    """Read variants, each a name or an object."""
    given = [item if isinstance(item, dict) else {"title": item} for item in _items(value) if item]
    return tuple(
        Variant(
            line(item.get("title", item.get("name"))),
            identifier(item.get("id")),
            price(item.get("price")),
            price(item.get("sale_price")),
            flag(item.get("available")),
        )
        for item in given
    )


PARSERS: dict[str, Callable[[object], object]] = {
    **dict.fromkeys(("id", "product", "parent", "variant_id", "asin"), identifier),
    **dict.fromkeys(("title", "short_title", "brand", "category", "option"), line),
    **dict.fromkeys(("url", "image", "question", "answer"), text),
    **dict.fromkeys(("price", "sale_price"), price),
    **dict.fromkeys(("sale_starts", "sale_ends"), day),
    **dict.fromkeys(("description", "review"), prose),
    **dict.fromkeys(("bullets", "reviews"), list_of(line)),
    "aliases": list_of(identifier),
    "answers": list_of(text),
    "currency": currency,
    "available": flag,
    "published": published,
    "attributes": attributes,
    "variants": variants,
}
"""The parser of each field that a row can give."""
