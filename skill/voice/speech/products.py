"""Names products, and says what the catalogue knows of them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from skill.answers.findings import Choices, Fact
from skill.catalog.offers import Offer, offer_of
from skill.catalog.options import said
from skill.catalog.records import UNNAMED_OPTION
from skill.domain import Listing
from skill.text.speakable import speakable
from skill.titles.spoken import parts_of, spoken_title
from skill.titles.telling_apart import sound, tell_apart
from skill.voice.locale import Locale

_MOST_VALUES = 40  # far more than anyone can take in, but a list is whole or says that it is not


def sentence(text: str) -> str:
    """Start with a capital, and end with a stop."""
    return text[:1].upper() + text[1:] + ("" if text[-1:] in ".!?:" else ".")


def joined(parts: Iterable[str]) -> str:
    """Join the parts that are not empty into sentences."""
    return " ".join(map(sentence, filter(None, parts)))


def listed(locale: Locale, items: Sequence[str], link: str = "list_and") -> str:
    """Say "a, b and c"."""
    if (more := len(items) - _MOST_VALUES) > 0:
        items = [*items[:_MOST_VALUES], locale.say("list_more", count=more)]
    return (
        locale.say(link, most=", ".join(items[:-1]), last=items[-1])
        if items[1:]
        else "".join(items)
    )


def name_of(locale: Locale, listing: Listing, name: str = "") -> str:
    """Refer to a product in a sentence, by its short title unless `name` is given."""
    if not (listing.product.title or listing.product.short_title):
        return locale.say("this_product")
    name, parts = name or spoken_title(listing), parts_of(listing)
    has_article = name.split()[0].lower() in locale.grammar["determiners"]
    # "The Norvane Kettle", but not "the Halo 3": a title with no brand may be a proper name.
    is_proper = not (listing.product.brand or parts.brand or parts.kind or listing.product.variants)
    is_possessive = any(word.endswith("'s") for word in name.split()[:2])
    return name if has_article or is_proper or is_possessive else locale.say("named", name=name)


def distinct_names(locale: Locale, listings: Sequence[Listing], currency: str) -> list[str]:
    """Name products so that no two sound alike, by price if their words do not differ."""
    names = tell_apart(listings)
    uses, named = Counter(map(sound, names)), list[str]()
    for listing, plain in zip(listings, names, strict=True):
        name, offer = plain, offer_of(listing.product, currency)
        if uses[sound(name)] > 1 and offer.price:
            name = locale.say(
                "listed_with_price", name=name, price=locale.money(offer.price, offer.currency)
            )
        named.append(locale.say("listed_again", name=name) if name in named else name)
    return named


def option_said(value: str) -> str:
    """Say one value of an option."""
    return speakable(said(value).replace("/", " & ") if not value[:1].isdigit() else value)


def options_said(locale: Locale, values: Sequence[str]) -> str:
    """Say the options of one variant."""
    return locale.say("between_options").join(map(option_said, values))


def price_of(locale: Locale, offer: Offer) -> str:
    """Say the price, if there is one."""
    if offer.price is None:
        return ""
    key = "price" + "_sale" * bool(offer.usual_price) + "_from" * offer.varies
    usual = offer.usual_price and locale.money(offer.usual_price, offer.currency)
    return locale.say(key, price=locale.money(offer.price, offer.currency), usual=usual)


def availability_note(locale: Locale, offer: Offer) -> str:
    """Say that something cannot be had at once, if so."""
    return "" if offer.availability in ("", "in_stock") else locale.say(offer.availability)


def option_name(locale: Locale, choices: Choices) -> str:
    """Say what an option is called."""
    name = choices.name.lower().replace("_", " ")
    return locale.say("unnamed_option") if name.startswith(UNNAMED_OPTION) else speakable(name)


def _choices(locale: Locale, choices: Choices) -> list[str]:
    available, sold_out = (
        listed(locale, [*map(option_said, values)])
        for values in (choices.available, choices.sold_out)
    )
    return [
        available and locale.say("comes_in", values=available),
        sold_out and locale.say("values_sold_out", values=sold_out, count=len(choices.sold_out)),
    ]


def rating_of(locale: Locale, stars: tuple[float, int | None] | None) -> str:
    """Say a rating."""
    if stars is None:
        return locale.say("no_rating")
    key = "rated_by" if stars[1] else "rated"
    return locale.say(key, stars=f"{round(stars[0], 1):g}", count=stars[1])


def _stock(locale: Locale, fact: Fact) -> list[str]:
    options, state = options_said(locale, fact.options), fact.offer.availability
    if not options:
        return [locale.say(state or "stock_unknown")]
    instead = [listed(locale, [*map(option_said, c.available)]) for c in fact.choices]
    key = f"option_{state or 'offered'}" if fact.is_made else "option_not_made"
    return [
        locale.say(key, options=options),
        *(locale.say("instead", values=values) for values in instead[:1]),
    ]


def fact_speech(locale: Locale, fact: Fact) -> str:
    """Say what the catalogue says."""
    if fact.topic == "rating":
        return rating_of(locale, fact.stars)
    if fact.topic == "options":
        return joined(part for choices in fact.choices for part in _choices(locale, choices))
    if fact.topic == "stock":
        return joined(_stock(locale, fact))
    price = price_of(locale, fact.offer) or locale.say("price_unknown")
    if fact.options:
        price = locale.say(
            "in_option",
            options=options_said(locale, fact.options),
            said=price[0].lower() + price[1:],
        )
    return joined([price, availability_note(locale, fact.offer)])
