"""Rewrites text as it should be said. What is not certain is left as it was written."""

import html
import re
import tomllib
import unicodedata
from pathlib import Path

_SAYINGS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_UNITS = {unit.replace(" ", ""): names for unit, names in _SAYINGS["units"].items()}
_UNITS |= {unit.lower(): names for unit, names in _SAYINGS["touching_units"].items()}
_UNITS |= _SAYINGS["decimal_units"]


def _any_of(table: str) -> str:
    longest_first = sorted(_SAYINGS[table], key=len, reverse=True)
    return "|".join(re.escape(key).replace(r"\ ", r"\.? ?") for key in longest_first)


_AMOUNT = r"(?<![^\W_])(?<!\d[.,/])(\d+(?:[.,/]\d+)*)"
_MEASURE = re.compile(
    rf"{_AMOUNT}(?:[ -]?((?i:{_any_of('units')}))|({_any_of('touching_units')})"
    rf"|(?:(?<=\.\d)|(?<=\.\d\d)) ?((?i:{_any_of('decimal_units')})))(?!\w|/[a-z]|-\d)"
)
_MONEY = re.compile(
    rf"({_any_of('currencies')}) ?(\d+(?:[.,]\d+)*)(?: ?((?i:{_any_of('magnitudes')}))\b)?"
)
_MONEY_AFTER = re.compile(rf"{_AMOUNT} ?({_any_of('currencies')})(?! ?\d)")
_RANGE = re.compile(r"(?<![\w./-])(\d+(?:\.\d+)?) ?[-–] ?(\d+(?:\.\d+)?)(?![\d/-]|\.\d)")
_FRACTION = re.compile("(?:(\\d) ?)?([¼-¾⅐-⅞])")
_SYMBOL = re.compile(rf"(?!(?<=\w)w)(?:{_any_of('symbols')})(?!(?<=/o)\w)", re.IGNORECASE)
_DIMENSION = re.compile(r"(?<=[\d\"”']) ?[xX*] ?(?=\d)")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|[™®©℠]")
_EMOTICON = re.compile(r"(?<![\w)])[:;=]-?[()DPp]+(?!\w)|<3(?![\d.]| ?[a-z])")
_UNSAID = re.compile(r"[^\w\s.,;:!?'/-]|_|(?<!\d)/|/(?!\d)|(?<!\w)'|(?<![\w ])-(?!\d)|-(?!\w)")
_CAPITALS = re.compile(r"(?<![\w'])[A-ZÀ-Þ]+(?:'[A-Z]+|[A-ZÀ-Þ])(?!\w)")
_SHORT_WORD = re.compile(r"[^AEIOU][AEIOU][^AEIOU]|NO|ONE")
_UNPRONOUNCEABLE = re.compile(r"^[^AEIOUY']{3}|^[^AEIOUY']+$|^[^AEIOUYS][^AEIOUYHLRW']")
# Only a sequel's number, which follows its name. An "IV" before a noun is a drip.
_ROMAN = re.compile(r"(?<=\w )(?=[IVX]{2})(?!IV \w)(X?)(IX|IV|V?I{0,3})(?<=[IV])\b")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


def without_markup(text: str) -> str:
    """Drop tags and trade marks, and decode entities, which feeds often escape twice."""
    return _TAG.sub(" ", html.unescape(html.unescape(text)))


def unsaid_parts(text: str) -> list[str]:
    """Give the tags, links and symbols whose meaning `speakable` would lose."""
    symbols = (
        c for c in text if unicodedata.category(c) in ("So", "Sm") and not speakable(f"{c} 1")[1:]
    )
    lost = [*re.findall(r"</?[a-zA-Z][^<>]*>|\w+://\S+|\w\.\w+/\S+", text), *symbols]
    return [part for part in lost if part not in "™®©℠°"]


def is_measure(word: str) -> bool:
    """Tell whether a word is a number with its unit."""
    return bool(_MEASURE.match(word))


def roman_as_digits(text: str) -> str:
    """Write "Final Fantasy XIII" as "Final Fantasy 13"."""
    return _ROMAN.sub(lambda m: str(10 * len(m[1]) + _ROMAN_UNITS.index(m[2])), text)


def _calm(text: str) -> str:
    """Lower shouted words, but not initials. Short words count as shouted only among others."""
    shouted = [word for word in _CAPITALS.findall(text) if len(word) > 3 and not _is_initials(word)]
    shortest = 2 if shouted else 4

    def calmed(word: re.Match[str]) -> str:
        quiet = len(word[0]) >= shortest or _SHORT_WORD.fullmatch(word[0])
        return word[0].capitalize() if quiet and not _is_initials(word[0]) else word[0]

    return _CAPITALS.sub(calmed, text)


def _is_initials(word: str) -> bool:
    is_short = len(word) < 5 and bool(_UNPRONOUNCEABLE.search(word))
    return is_short or word in _SAYINGS["spelled_out"] or word.startswith("XX")


def _fraction(found: re.Match[str]) -> str:
    part = unicodedata.normalize("NFKC", found[2]).replace("\u2044", "/")
    return f"{found[1]} and {part}" if found[1] else f" {part}"


def _range(found: re.Match[str]) -> str:
    """Say "3-5" as a range, but not "80-20" or the "555-0142" of a code."""
    low, high = found.groups()
    is_range = float(low) < float(high) and not re.match(r"0\d", high) and len(high) < 6
    return f"{low} to {high}" if is_range else f"{low}-{high}"


def speakable(text: str, *, attributive: bool = False) -> str:
    """Put symbols and units in words, and drop markup and shouting.

    With `attributive`, units stay singular, as in "12 ounce mug".
    """

    def counted(amount: str, names: list[str]) -> str:
        return f"{amount} {names[not attributive and amount != '1']}"

    def measure(found: re.Match[str]) -> str:
        unit = found[2] or found[3] or found[4]
        return counted(found[1], _UNITS[re.sub(r"[. ]", "", unit.lower())])

    def money(sign: str, amount: str, magnitude: str | None = None) -> str:
        whole = f"{amount} {_SAYINGS['magnitudes'][magnitude.lower()]}" if magnitude else amount
        return f" {counted(whole, _SAYINGS['currencies'][sign])} "

    text = _FRACTION.sub(_fraction, without_markup(text).replace("’", "'"))
    text = re.sub(r"(?<=\d) (in|g)(?=[.,;)]|$| x )", r"\1", text)  # a unit, as no noun follows
    text = _DIMENSION.sub(" by ", _EMOTICON.sub(" ", re.sub(r"(?<!\S)\.(?=\d)", "0.", text)))
    text = re.sub(rf"(?<=\d) ?[-–] ?(?={_any_of('currencies')})", " to ", _RANGE.sub(_range, text))
    text = _MONEY_AFTER.sub(lambda m: money(m[2], m[1]), text)
    text = _MEASURE.sub(measure, _MONEY.sub(lambda m: money(*m.groups()), text))
    text = _SYMBOL.sub(lambda m: f" {_SAYINGS['symbols'][m[0].lower()]} ", text)
    text = re.sub(r"(?<=[a-z])/(?=(?i:hr?|day|min|ml|kg|lb)\b)", " per ", text)
    text = re.sub("(?<=\\d)(?=[²³¹⁰-⁹])", " to the power ", text)
    text = re.sub(r"#(?= ?\d)", " number ", unicodedata.normalize("NFKC", text))
    text = re.sub(r"<(?= ?\d)", " under ", re.sub(r">(?= ?\d)", " over ", text))
    text = _UNSAID.sub(" ", re.sub(r" [-–—]+ |--+|[—()\[\]]", " " if attributive else ", ", text))
    text = re.sub(r"(?:\s*,)*\s*([.,;:!?])(?:\s*[.,;:!?](?!\d))*(?!\d)", r"\1", text)
    return " ".join(_calm(roman_as_digits(text)).split()).strip(" ,;:")
