"""What a device with a screen shows, and the card in the Alexa app."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote as percent_encoded
from xml.sax.saxutils import escape

from skill.domain import Listing
from skill.titles.spoken import spoken_title
from skill.voice.dialogue.turn import Reply
from skill.voice.locale import Locale
from skill.voice.speech.answers import QUOTES_AT_ONCE, quote

_LONGEST_ADDRESS = 2000
_LONGEST_CODE = 150  # characters; a longer link's code would not fit in the response
_QUIET_ZONE = 4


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


def qr_code(link: str) -> dict[str, Any]:
    """Draw a link as the strokes of a vector graphic 100 units wide. No service sees the link."""
    import segno

    rows, strokes = segno.make(link, error="L", micro=False).matrix, []
    for y, row in enumerate(rows):
        runs = re.findall(b"(\x00*)(\x01+)", bytes(row))
        strokes.append(f"M{_QUIET_ZONE} {y + _QUIET_ZONE}.5")
        strokes += (f"m{len(light)} 0h{len(dark)}" for light, dark in runs)
    return {"path": "".join(strokes), "scale": round(100 / (len(rows) + 2 * _QUIET_ZONE), 4)}


def screen(locale: Locale, reply: Reply) -> dict[str, Any] | None:
    """Describe the screen for a reply, or None to leave the last one up."""
    if not (reply.choices or reply.listing or reply.clears_screen):
        return None
    finding, verdict, lines = (
        reply.finding,
        "",
        [] if reply.choices and not reply.shows_speech else [reply.speech],
    )
    if finding and not finding.fact:
        guess = finding.source == "similar_products" and finding.verdict != "unknown"
        verdict = locale.say(f"label_{'probably_' * guess}{finding.verdict}")
        lines = [
            quote(locale, item)
            for n, item in enumerate(finding.evidence)
            if item.spoken and (n < QUOTES_AT_ONCE or item.has_caveat)
        ] or lines
        lines += [locale.say("check_label")] * bool(finding.sensitive and finding.evidence)
    return {
        "title": _shown(
            spoken_title(reply.listing)
            if reply.listing
            else locale.say("label_results")
            if reply.choices
            else ""
        ),
        "image": "" if reply.link else image_of(reply.listing),
        "code": qr_code(reply.link) if 0 < len(reply.link) <= _LONGEST_CODE else None,
        "verdict": verdict,
        "lines": [_shown(line) for line in lines],
        "choices": [
            {
                "place": place,
                "id": percent_encoded(listing.product.id, safe=""),
                "name": _shown(name),
                "image": image_of(listing),
            }
            for place, (listing, name) in enumerate(reply.choices, 1)
        ],
    }
