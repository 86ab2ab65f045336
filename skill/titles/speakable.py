"""Rewrites text as it should be said."""

import html
import re
import tomllib
import unicodedata
from pathlib import Path

_SAYINGS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_UNITS = {unit.replace(" ", ""): names for unit, names in _SAYINGS["units"].items()}
_UNITS |= _SAYINGS["touching_units"]


def _any_of(table: str) -> str:
    longest_first = sorted(_SAYINGS[table], key=len, reverse=True)
    return "|".join(re.escape(key).replace(r"\ ", r"\.? ?") for key in longest_first)


_AMOUNT = r"(?<![^\W_])(?<!\d[.,/])(\d+(?:[.,/]\d+)*)"
_MEASURE = re.compile(
    rf"{_AMOUNT}(?:[ -]?((?i:{_any_of('units')}))|({_any_of('touching_units')}))(?!\w|/[a-z]|-\d)"
)
_MONEY = re.compile(rf"({_any_of('currencies')}) ?(\d+(?:[.,]\d+)*)")
_SYMBOL = re.compile(rf"(?!(?<=\w)w)(?:{_any_of('symbols')})(?!(?<=/o)\w)", re.IGNORECASE)
_DIMENSION = re.compile(r"(?<=[\d\"”']) ?[xX] ?(?=\d)")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|[™®©℠]")
_EMOTICON = re.compile(r"(?<![\w)])[:;=]-?[()DPp]+(?!\w)|<3")
_UNSAID = re.compile(r"[^\w\s.,;:!?'/-]|_|(?<!\d)/|/(?!\d)|(?<!\w)'|(?<![\w ])-|-(?!\w)")
_CAPITALS = re.compile(r"(?<![\w'])[A-ZÀ-Þ]+(?:'[A-Z]+|[A-ZÀ-Þ])(?!\w)")
_SHORT_WORD = re.compile(r"[^AEIOU][AEIOU][^AEIOU]|NO|ONE")
_UNPRONOUNCEABLE = re.compile(r"^[^AEIOUY']{3}|^[^AEIOUY']+$|^[^AEIOUYS][^AEIOUYHLRW']")
_ROMAN = re.compile(r"\b(?=[IVX]{2})(X?)(IX|IV|V?I{0,3})\b")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


def without_markup(text: str) -> str:
    """Drop tags and trade marks, and decode entities, which feeds often escape twice."""
    return _TAG.sub(" ", html.unescape(html.unescape(text)))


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
    return word in _SAYINGS["spelled_out"] or (
        len(word) < 5 and bool(_UNPRONOUNCEABLE.search(word))
    )


def speakable(text: str, *, attributive: bool = False) -> str:
    """Put symbols and units in words, and drop markup and shouting.

    With `attributive`, units stay singular, as in "12 ounce mug".
    """

    def counted(amount: str, names: list[str]) -> str:
        return f"{amount} {names[not attributive and amount != '1']}"

    def measure(found: re.Match[str]) -> str:
        return counted(found[1], _UNITS[re.sub(r"[. ]", "", (found[2] or found[3]).lower())])

    text = without_markup(text).replace("’", "'")
    text = re.sub(r"(?<=\d) (in|g|m)(?=[.,;)]|$| x )", r"\1", text)  # a unit, as no noun follows
    text = _DIMENSION.sub(" by ", _EMOTICON.sub(" ", re.sub(r"(?<!\S)\.(?=\d)", "0.", text)))
    text = _MONEY.sub(lambda m: counted(m[2], _SAYINGS["currencies"][m[1]]), text)
    text = _SYMBOL.sub(
        lambda m: f" {_SAYINGS['symbols'][m[0].lower()]} ", _MEASURE.sub(measure, text)
    )
    text = re.sub(r"#(?= ?\d)", " number ", unicodedata.normalize("NFKC", text))
    text = re.sub(r"<(?= ?\d)", " under ", re.sub(r">(?= ?\d)", " over ", text))
    text = re.sub(r"(?<![\w./-])(\d{1,3}) ?[-–] ?(\d{1,3})(?![\w/-])", r"\1 to \2", text)
    text = _UNSAID.sub(" ", re.sub(r" [-–—]+ |--+|[—()\[\]]", " " if attributive else ", ", text))
    text = re.sub(r"(?:\s*,)*\s*([.,;:!?])(?:\s*[.,;:!?](?!\d))*(?!\d)", r"\1", text)
    return " ".join(_calm(roman_as_digits(text)).split()).strip(" ,;:")
