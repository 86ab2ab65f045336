"""Makes the link that fills a shop's cart, and the link to a product's page."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from skill.catalog.records import Product, Variant

_SHOPIFY_COUNT = re.compile(r"(?<=\}):1\b")


@dataclass(frozen=True)
class Link:
    """Where a shopper can buy something. The address is empty if there is nowhere."""

    address: str
    quantity: int
    """How many it puts in the cart: none, if it opens the product's page."""


def _filled(template: str, values: dict[str, str]) -> str:
    """Fill in a link template, unless it needs a value that is lacking."""
    if not all(value for name, value in values.items() if f"{{{name}}}" in template):
        return ""
    return template.format(**{name: quote(value, safe="") for name, value in values.items()})


def _values(product: Product, variant: Variant | None) -> dict[str, str]:
    variant = variant or Variant()
    is_only = len(product.variants) < 2
    # Without variants, a numeric id is the cart's own. A Shopify handle never is.
    own_variant = product.id if product.id.isdecimal() and product.platform != "shopify" else ""
    is_shared = sum(other.sku == variant.sku for other in product.variants) > 1
    return {
        "id": product.id,
        "variant": variant.id or (own_variant if is_only else ""),
        "sku": (product.sku or variant.sku or product.id)
        if is_only and not variant.sku
        else ""
        if is_shared
        else variant.sku,
        "quantity": "1",
    }


def _with_quantity(template: str) -> str:
    """Give a cart link a place for the quantity, if its platform has one."""
    if "{quantity}" in template:
        return template
    if "add-to-cart=" in template and "quantity=" not in template:
        return f"{template}&quantity={{quantity}}"
    return _SHOPIFY_COUNT.sub(":{quantity}", template)


def _cart_link(template: str, product: Product, variant: Variant | None, quantity: int = 1) -> str:
    """Give the link for exactly this variant, or nothing if the template cannot name it."""
    values = _values(product, variant) | {"quantity": str(quantity)}
    if variant and variant.id and product.platform == "woocommerce":
        values["id"] = variant.id  # its cart takes either as the id
    elif len(product.variants) > 1 and not re.search(r"\{(?:variant|sku)\}", template):
        return ""
    return (
        ""
        if product.page_only
        else _filled(_with_quantity(template) if quantity > 1 else template, values)
    )


def _page_link(template: str, product: Product, variant: Variant | None) -> str:
    """Give the product's own address, or else one made from the template."""
    has_url = product.url.startswith(("https://", "http://"))
    return product.url if has_url else _filled(template, _values(product, variant))


def link_for(
    cart_template: str, page_template: str, product: Product, variant: Variant | None, quantity: int
) -> Link:
    """Give the cart's link for a variant, or else its page's."""
    if cart := _cart_link(cart_template, product, variant, quantity):
        return Link(cart, quantity if "{quantity}" in _with_quantity(cart_template) else 1)
    return Link(_page_link(page_template, product, variant), 0)
