"""Writes the Alexa interaction model from the locales. Run as a module, from a checkout."""

import json
from pathlib import Path
from typing import Any

from skill.voice.locale import LOCALES, Locale, locale
from skill.voice.utterances import SLOT, samples

_SLOT_TYPES = {"query": "AMAZON.SearchQuery", "phrase": "Phrase"}


def interaction_model(language: Locale) -> dict[str, Any]:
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
    phrases = [{"name": {"value": phrase}} for phrase in language.hear["phrases"]]
    model = {
        "invocationName": language.hear["invocation"],
        "intents": intents,
        "types": [{"name": "Phrase", "values": phrases}],
    }
    return {"interactionModel": {"languageModel": model}}


if __name__ == "__main__":
    for code in LOCALES:
        path = Path("interaction_model", "interactionModels", "custom", f"{code}.json")
        path.write_text(json.dumps(interaction_model(locale(code)), indent=2) + "\n", "utf-8")
