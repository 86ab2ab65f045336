"""Makes the Alexa interaction model from a locale and a shop's words."""

from collections.abc import Sequence
from typing import Any

from skill.voice.locale import Locale
from skill.voice.understanding.samples import SLOT, samples

_SLOT_TYPES = {"query": "AMAZON.SearchQuery", "phrase": "Phrase"}


def interaction_model(
    language: Locale, invocation: str, shop_words: Sequence[str]
) -> dict[str, Any]:
    """Describe one locale's intents to Alexa."""
    intents = [
        {
            "name": name,
            "slots": [
                {"name": slot, "type": _SLOT_TYPES[slot]}
                for slot in sorted(set(SLOT.findall(" ".join(group))))
            ],
            "samples": group,
        }
        for name, group in samples(language).items()
    ]
    phrases = [
        {"name": {"value": phrase}}
        for phrase in dict.fromkeys([*language.hear["phrases"], *shop_words])
    ]
    model = {
        "invocationName": invocation,
        "intents": intents,
        "types": [{"name": "Phrase", "values": phrases}],
        # Any words may be a question or a product's name, so few should go to the fallback.
        "modelConfiguration": {"fallbackIntentSensitivity": {"level": "LOW"}},
    }
    return {"interactionModel": {"languageModel": model}}
