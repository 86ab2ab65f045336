"""Writes the skill package for one shop: its manifest, interaction models and icons."""

import json
import re
import shutil
from itertools import islice
from pathlib import Path
from typing import Any

from skill.errors import InputError
from skill.store.finding import Filter
from skill.store.interface import Store
from skill.titles.spoken import spoken_title
from skill.voice.alexa.interaction_model import interaction_model
from skill.voice.locale import LOCALES, locale
from skill.voice.speech.products import option_said

_ASSETS = Path(__file__).with_name("assets")
_PRODUCTS = 2000  # whose names Alexa learns; far below its limit of 50,000 values
_LONGEST_VALUE = 140  # characters
_RESERVED = {"alexa", "amazon", "echo", "computer", "skill", "app"}
_CONNECTING = {"the", "a", "an", "for", "to", "of", "about", "up", "by", "at", "off", "with"}


def check_invocation(name: str) -> None:
    """Refuse a name that Alexa's rules would."""
    words = name.split()
    reserved = _RESERVED.union(locale().grammar["launchers"])
    faults = {
        "may hold only lower-case letters, periods and apostrophes": not re.fullmatch(
            r"[a-z.' ]{2,50}", name
        ),
        "needs two words or more": len(words) < 2,
        "may not have a wake word or a launch word": reserved.intersection(words),
        "may not have an article or a preposition as one of two words": len(words) == 2
        and _CONNECTING.intersection(words),
    }
    if fault := next((fault for fault, applies in faults.items() if applies), None):
        raise InputError(f"the invocation name {name!r} {fault}")


def _as_value(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+(?:['.][^\W_]+)*", text.lower()))[:_LONGEST_VALUE]


def _shop_words(store: Store) -> tuple[list[str], list[str], bool]:
    """Give the kinds, all the words worth teaching Alexa, and whether any product has an ASIN."""
    kinds, brands = (
        [n for n, _ in store.products.commonest(c, Filter())] for c in ("kind", "brand")
    )
    listings = [*islice((item for item in store.products.all() if item.product.offered), _PRODUCTS)]
    names = [*map(spoken_title, listings)]
    options = {
        v: None for item in listings for one in item.product.variants for v in one.options.values()
    }
    every = (
        *kinds[:_PRODUCTS],
        *brands[:_PRODUCTS],
        *names,
        *map(option_said, islice(options, _PRODUCTS)),
    )
    products = (item.product for item in store.products.all())
    has_asin = any(p.asin or p.asins or any(v.asin for v in p.variants) for p in products)
    # An example phrase must be plain words.
    examples = [value for value in map(_as_value, kinds + names) if re.fullmatch("[a-z' ]+", value)]
    return examples, [*filter(None, dict.fromkeys(map(_as_value, every)))], has_asin


def _manifest(
    invocation: str, example: str, privacy_policy: str, *, has_asin: bool
) -> dict[str, Any]:
    package: dict[str, Any] = json.loads((_ASSETS / "skill.json").read_bytes())
    manifest = package["manifest"]
    for code, listed in manifest["publishingInformation"]["locales"].items():
        phrases = locale(code).words["example_phrases"][: 2 + bool(example)]
        listed["name"] = invocation.title().replace("'S", "'s")
        listed["examplePhrases"] = [
            text.format(name=invocation, example=example) for text in phrases
        ]
    # A link to the shop's own cart is no purchase through Alexa.
    compliance = manifest["privacyAndCompliance"]
    compliance["allowsPurchases"] = compliance["shoppingKit"]["isShoppingActionsEnabled"] = has_asin
    if privacy_policy:
        compliance["locales"] = {code: {"privacyPolicyUrl": privacy_policy} for code in LOCALES}
    return package


def write_package(store: Store, folder: Path, invocation: str | None, privacy_policy: str) -> None:
    """Write the package. An endpoint in a manifest that is already there is kept."""
    check_invocation(invocation := invocation or locale().hear["invocation"])
    if privacy_policy and not re.fullmatch(r"https://\S+", privacy_policy):
        raise InputError("the privacy policy's address must start with https://")
    examples, values, has_asin = _shop_words(store)
    package = _manifest(invocation, "".join(examples[:1]), privacy_policy, has_asin=has_asin)
    if (path := folder / "skill.json").exists():
        try:
            earlier = json.loads(path.read_bytes())["manifest"]["apis"]["custom"]
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path} is not a skill's manifest; use another folder") from None
        package["manifest"]["apis"]["custom"] = earlier | package["manifest"]["apis"]["custom"]
    files = {path: package}
    for code in LOCALES:
        model = interaction_model(locale(code), invocation, values)
        files[folder / "interactionModels" / "custom" / f"{code}.json"] = model
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content, indent=2) + "\n", "utf-8")
    shutil.copytree(
        _ASSETS, folder / "assets" / "images", ignore=lambda *_: ["skill.json"], dirs_exist_ok=True
    )
