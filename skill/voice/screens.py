"""What a device with a screen shows, and the card in the Alexa app."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from skill.store.entries import Listing
from skill.titles.spoken import spoken_title
from skill.voice.locale import Locale
from skill.voice.phrasing import QUOTES_AT_ONCE, quote
from skill.voice.turn import Reply

_LONGEST_ADDRESS = 2000


@cache
def document() -> dict[str, Any]:
    """Load the APL document that shows every screen."""
    loaded: dict[str, Any] = json.loads(Path(__file__).with_name("screen.apl.json").read_bytes())
    return loaded


def image_of(listing: Listing | None) -> str:
    """Give a product's image, if Alexa would accept its address."""
    image = listing.product.image if listing else ""
    return (
        image
        if re.fullmatch(r"https://[^\s<>\"{}]+", image) and len(image) <= _LONGEST_ADDRESS
        else ""
    )


def _shown(text: str) -> str:
    """APL reads markup in text, and expressions in `${...}`."""
    return escape(text).replace("${", "$ {")


def screen(locale: Locale, reply: Reply) -> dict[str, Any] | None:
    """Describe the screen for a reply, or None to leave the last one up."""
    if not (reply.choices or reply.listing):
        return None
    finding, verdict, lines = reply.finding, "", [] if reply.choices else [reply.speech]
    if finding and not finding.offer:
        guess = finding.source == "similar_products" and finding.verdict != "unknown"
        verdict = locale.say(f"label_{'probably_' * guess}{finding.verdict}")
        lines = [quote(locale, item) for item in finding.evidence[:QUOTES_AT_ONCE]] or lines
        lines += [locale.say("check_label")] * bool(finding.sensitive and finding.evidence)
    return {
        "title": _shown(
            spoken_title(reply.listing) if reply.listing else locale.say("label_results")
        ),
        "image": image_of(reply.listing),
        "verdict": verdict,
        "lines": [_shown(line) for line in lines],
        "choices": [
            {"place": place, "name": _shown(name), "image": image_of(listing)}
            for place, (listing, name) in enumerate(reply.choices, 1)
        ],
    }
