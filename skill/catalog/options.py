"""Reads a shopper's words as a product's options. Questions, searches and purchases all use it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from skill.catalog.records import Product, Variant
from skill.text.words import WORDS, plain_words

_SIZES: dict[str, list[str]] = WORDS["sizes"]
_SIZE_NAMES = {
    " ".join(plain_words(name)): size for size, names in _SIZES.items() for name in names
} | {"wide": "w"}
_SIZE_NAME = re.compile(rf"(?<!\S)(?:{'|'.join(sorted(_SIZE_NAMES, key=len)[::-1])})(?!\S)")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_UNSAID = {"size", "color", "cm", "mm", "in", "inch", "us", "a", "an", "the", "and", "pair", "ones"}


@lru_cache(maxsize=8192)
def option_words(text: str) -> tuple[str, ...]:
    """Give the same words however an option is put: "Medium" is "m", "nine and a half" "9.5"."""
    plain = re.sub(r"(?<=\d) 1/2\b", ".5", " ".join(plain_words(text)))
    plain = re.sub(r"\b(\d) (\d\d)\b(?= w|$)", r"\1\2", plain) if "-" not in text else plain
    words = _SIZE_NAME.sub(lambda name: _SIZE_NAMES[name[0]], plain).split()
    return tuple([word for word in words if word not in _UNSAID] or words)


def is_size(text: str) -> bool:
    """Tell a size or a measure from a colour or a flavour."""
    words = option_words(text)
    return bool(words) and (words[0] in _SIZES or bool(_NUMBER.fullmatch(words[0])))


def said(value: str) -> str:
    """Give an option as it is said: "XL" is "extra large"."""
    words = option_words(value)
    is_lettered = words and all(word in _SIZES for word in words)
    return " to ".join(_SIZES[word][0] for word in words) if is_lettered else value


def _natural_place(value: str) -> tuple[int, float]:
    first = next(iter(option_words(value)), "")
    if first in _SIZES:
        return 0, list(_SIZES).index(first)
    return (1, float(first)) if _NUMBER.fullmatch(first) else (2, 0)


def values_of(variants: Iterable[Variant]) -> dict[str, list[str]]:
    """Give each option's values: sizes from small to large, and others in the shop's order."""
    found: dict[str, dict[str, None]] = {}
    for variant in variants:
        for name, value in variant.options.items():
            found.setdefault(name, {})[value] = None
    return {name: sorted(values, key=_natural_place) for name, values in found.items()}


def holds_sizes(values: Sequence[str]) -> bool:
    """Tell whether an option's values are mostly sizes, whatever the shop calls it."""
    return 2 * sum(map(is_size, values)) > len(values)


@dataclass(frozen=True)
class Selection:
    """What some phrases choose of a product."""

    chosen: dict[str, list[str]]
    """For each option that they name, the values that fit."""
    unknown: list[str]
    """The phrases that are none of its options."""

    def variants(self, product: Product, *, apart_from: str = "") -> list[Variant]:
        """Give the variants that fit, leaving one option free if it is named."""
        chosen = [item for item in self.chosen.items() if item[0] != apart_from]
        return [v for v in product.variants if all(v.options.get(n) in fit for n, fit in chosen)]


def _fitting(words: tuple[str, ...], options: dict[str, list[str]]) -> dict[str, list[str]]:
    """Find the option that has these very words, or else one whose values include them."""
    tests: tuple[Callable[[tuple[str, ...]], bool], ...] = (
        lambda own: "".join(own) == "".join(words),
        lambda own: set(own) == set(words),
        lambda own: set(own) >= set(words),
    )
    for fits in tests:
        for name, values in options.items():
            if found := [value for value in values if fits(option_words(value))]:
                return {name: found}
    return {}


def _read(words: tuple[str, ...], options: dict[str, list[str]]) -> dict[str, list[str]] | None:
    """Read all of the words, as one option or as several in a row."""
    for end in range(len(words), 0, -1):
        first = _fitting(words[:end], options)
        rest = {name: values for name, values in options.items() if name not in first}
        if first and (others := _read(words[end:], rest) if words[end:] else {}) is not None:
            return first | others
    return None


def select(product: Product, phrases: Iterable[str]) -> Selection:
    """Match phrases to a product's options. Of two for one option, the later stands."""
    options, chosen, unknown = values_of(product.variants), dict[str, list[str]](), []
    for phrase in phrases:
        words = option_words(phrase)[:8]
        if found := _read(words, options) or _read(
            option_words(phrase.removesuffix(" one")), options
        ):
            for name, values in found.items():
                # With one string for both, "small" and then "black" narrow each other.
                both = [value for value in values if value in chosen.get(name, ())]
                chosen[name] = both or values
        else:
            unknown.append(phrase)
    return Selection(chosen, unknown)
