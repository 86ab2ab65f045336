"""Matches an utterance to an intent, by the samples that also make the interaction model."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from rapidfuzz import fuzz, process

from skill.inference.encoder import encode
from skill.inference.sessions import Floats
from skill.voice.locale import Locale

SLOT = re.compile(r"\{(\w+)\}")
FALLBACK = "AMAZON.FallbackIntent"
_MISHEARD = 86
_SAME_WORDS, _SAME_MEANING = 80, 0.825
_LONGEST_COMMAND = 7  # words
_NEVER_GUESSED = ("BuyIntent", "PriceIntent")  # "how much is shipping" is too like the latter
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


def tidy(text: str) -> str:
    """Reduce typed or recognised text to spoken words."""
    plain = re.sub(r"[^\w\s'&+$%./-]|[./-](?!\w)|_", " ", text[:_LONGEST].lower().replace("’", "'"))
    return " ".join(plain.split())


def without_courtesies(locale: Locale, text: str) -> str:
    """Drop an opening "okay, so" and a closing "please"."""
    words = tidy(text).split()
    while len(words) > 1 and words[0] in locale.grammar["courtesies"]:
        words.pop(0)
    return " ".join(words).removesuffix(" please")


def _match_sample(locale: Locale, text: str) -> tuple[Heard, bool]:
    """Also tell whether the sample ends in fixed words, so that it can be no product question."""
    fixed, open_ended = _tables(locale)
    if text in fixed:
        return Heard(fixed[text]), True
    for before, slot, after, intent in open_ended:
        if text.startswith(before) and text.endswith(after) and len(text) > len(before + after):
            return Heard(intent, slot, text[len(before) : len(text) - len(after)]), bool(after)
    return Heard(FALLBACK), False


@lru_cache(maxsize=512)
def _meaning(text: str) -> Floats:
    return encode(text).vector


def _reworded_command(locale: Locale, text: str) -> str | None:
    """Find the command that shares most of the words and means the same: "how do you know that"."""
    fixed, words = _tables(locale)[0], text.split()
    # "It" and "the" point at a product, or a part of one: "how much is the stand".
    pointing = locale.grammar["pronouns"] + locale.grammar["determiners"]
    if len(words) > _LONGEST_COMMAND or any(word in pointing for word in words):
        return None
    commands = [
        sample for sample, intent in fixed.items() if " " in sample and intent not in _NEVER_GUESSED
    ]
    near = process.extract(text, commands, scorer=fuzz.token_set_ratio, score_cutoff=_SAME_WORDS)
    cosines = {sample: float(_meaning(sample) @ _meaning(text)) for sample, _, _ in near}
    best = max(cosines, key=cosines.__getitem__, default="")
    return fixed[best] if best and cosines[best] >= _SAME_MEANING else None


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
    # Like Alexa's own matching, allow for a misheard word in a command: "save that again".
    if heard.slot == "phrase" and " " in text:
        fixed = _tables(locale)[0]
        if near := process.extractOne(text, [*fixed], scorer=fuzz.ratio, score_cutoff=_MISHEARD):
            return Heard(fixed[near[0]])
    if is_closed or heard.intent.startswith(("Pick", "Compare")):
        return heard
    return Heard(command) if (command := _reworded_command(locale, text)) else heard
