"""Matches an utterance to an intent, by the samples that also make the interaction model."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from skill.text.words import join_letters
from skill.voice.locale import Locale

SLOT = re.compile(r"\{(\w+)\}")
FALLBACK = "AMAZON.FallbackIntent"
_QUESTION = "RelayIntent"
"""The intent whose slot is a whole question."""
ENDINGS = ("AMAZON.StopIntent", "AMAZON.CancelIntent", "AMAZON.NavigateHomeIntent")
_LONGEST = 300  # characters; Alexa's slots hold fewer


@dataclass(frozen=True)
class Heard:
    """An intent, and the value of its one slot."""

    intent: str
    slot: str = ""
    value: str = ""


@cache
def openings(locale: Locale) -> dict[str, str]:
    """Give each question intent, and the opening words that it stands for."""
    names = {
        words: re.sub(r"\W", "", words.replace("'", "_").title())
        for words in locale.hear["openings"]
    }
    return {f"Ask{name.replace('_', '')}Intent": words for words, name in names.items()}


@cache
def samples(locale: Locale) -> dict[str, list[str]]:
    """Give every intent's samples."""
    asking = {intent: [f"{words} {{query}}"] for intent, words in openings(locale).items()}
    return {**locale.hear["intents"], **asking}


@cache
def _tables(locale: Locale) -> tuple[dict[str, str], list[tuple[str, str, str, str]]]:
    """Give the fixed samples, and the others as (before, slot, after, intent), most words first."""
    every = [(SLOT.split(s), intent) for intent, group in samples(locale).items() for s in group]
    open_ended = [
        (parts[0], parts[1], parts[2], intent) for parts, intent in every if len(parts) > 1
    ]
    fixed = {parts[0]: intent for parts, intent in every if len(parts) == 1}
    return fixed, sorted(open_ended, key=lambda sample: -len(sample[0] + sample[2]))


@lru_cache(maxsize=64)
def _starting(locale: Locale, letter: str) -> list[tuple[str, str, str, str]]:
    return [sample for sample in _tables(locale)[1] if sample[0][:1] in (letter, "")]


def tidy(text: str) -> str:
    """Reduce typed or recognised text to spoken words."""
    plain = re.sub(
        r"[^\w\s'&+$%./-]|[./-](?!\w)|_",
        " ",
        join_letters(text[:_LONGEST]).lower().replace("’", "'"),
    )
    return " ".join(plain.split())


def without_courtesies(locale: Locale, text: str) -> str:
    """Drop an opening "okay, so" and a closing "please"."""
    words = tidy(text).split()
    while len(words) > 1 and words[0] in locale.grammar["courtesies"]:
        words.pop(0)
    return " ".join(words).removesuffix(" please")


def _match_sample(locale: Locale, text: str) -> tuple[Heard, bool]:
    """Also tell whether the sample ends in fixed words, so that it can be no product question."""
    fixed = _tables(locale)[0]
    if text in fixed:
        return Heard(fixed[text]), True
    for before, slot, after, intent in _starting(locale, text[:1]):
        if text.startswith(before) and text.endswith(after) and len(text) > len(before + after):
            return Heard(intent, slot, text[len(before) : len(text) - len(after)]), bool(after)
    return Heard(FALLBACK), False


def match(locale: Locale, utterance: str) -> Heard:
    """Find the intent that Alexa should choose."""
    text = without_courtesies(locale, utterance)
    heard, is_closed = _match_sample(locale, text)
    if text in locale.grammar["courtesies"] and not is_closed:
        return Heard(FALLBACK)
    # "Can you repeat that" and "no, the second one" are commands with a word before them.
    for lead in (
        lead for lead in locale.grammar["leads"] if text.startswith(f"{lead} ") and not is_closed
    ):
        inner, inner_is_closed = _match_sample(locale, text.removeprefix(f"{lead} "))
        if inner_is_closed or (heard.slot == "phrase" and inner.slot != "phrase"):
            return inner
    return heard


def rematched(locale: Locale, heard: Heard) -> Heard:
    """Alexa's free-text slots swallow fixed phrases such as "stop", so match their words again."""
    text = tidy(heard.value)
    if not any(map(str.isalnum, text)):
        return Heard(heard.intent)
    opening = openings(locale).get(heard.intent)
    if not (opening and " " in text):  # "can i stop it"
        alone = match(locale, text)
        if alone.intent in ENDINGS or text in locale.grammar["exits"]:
            return Heard(ENDINGS[0])
        if heard.intent == "PhraseIntent":
            return alone
    return match(locale, f"{opening} {text}") if opening else Heard(heard.intent, heard.slot, text)


def wording(locale: Locale, heard: Heard) -> str:
    """Put back the words around a slot, or typical ones, as Alexa does not pass them on."""
    around = (s for s in samples(locale).get(heard.intent, ()) if "{" in s)
    sample = (
        "{query}" if heard.intent in (_QUESTION, "StatementIntent") else next(around, "{query}")
    )
    return SLOT.sub(lambda _: heard.value, sample)
