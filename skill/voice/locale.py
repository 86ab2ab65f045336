"""Loads a locale's wording."""

import tomllib
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

DEFAULT_LOCALE = "en-US"
LOCALES = (DEFAULT_LOCALE, "en-GB")


@dataclass(frozen=True, eq=False)
class Locale:
    """One file of `locales/`, laid over the default one."""

    name: str
    hear: dict[str, Any]
    grammar: dict[str, list[str]]
    words: dict[str, list[str]]
    currencies: dict[str, list[str]]
    phrases: dict[str, str | list[str]]

    def say(self, key: str, **values: object) -> str:
        """Fill in a phrase. Small whole numbers are said as words, and `count` picks the plural."""
        phrase = self.phrases[key]
        if isinstance(phrase, list):
            phrase = phrase[values["count"] != 1]
        numbers = self.words["numbers"]
        small = {
            k: numbers[v] for k, v in values.items() if isinstance(v, int) and 0 < v < len(numbers)
        }
        return phrase.format(**values | small)

    def has(self, kind: str, text: str) -> bool:
        """Tell whether a text has a word of one class of the grammar."""
        return not {*self.grammar[kind]}.isdisjoint(text.split())

    @property
    def units(self) -> str:
        """A pattern for the name of any currency."""
        return "|".join(name.lower() for names in self.currencies.values() for name in names[:2])

    def money(self, amount: Decimal, currency: str) -> str:
        """Say an amount. With no currency known, say the bare number rather than guess one."""
        whole, part = divmod(int(amount * 100), 100)
        if (names := self.currencies.get(currency)) is None:
            return f"{amount if part else whole} {currency}".strip()
        units, subunits = names[whole != 1], names[2 + (part != 1)]
        if whole and part:
            return self.say(
                "money", whole=str(whole), units=units, part=str(part), subunits=subunits
            )
        return f"{whole} {units}" if whole else f"{part} {subunits}"


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "locales" / f"{name}.toml").read_text("utf-8"))


@cache
def _load(name: str) -> Locale:
    data = _read(DEFAULT_LOCALE)
    if name != DEFAULT_LOCALE:
        own = _read(name)
        data["say"] |= own["say"]
        data["hear"]["marketplace"] = own["hear"]["marketplace"]
        for intent, samples in own["hear"]["intents"].items():
            data["hear"]["intents"][intent] += samples
    return Locale(
        name, data["hear"], data["grammar"], data["words"], data["currencies"], data["say"]
    )


def locale(name: str | None = None) -> Locale:
    """Give a locale, or the default one if we lack it."""
    return _load(name if name in LOCALES else DEFAULT_LOCALE)
