"""Removes what a pattern finds better than a model: links, numbers and swearing.

The judge looks for the rest: abuse, addresses, and commands that name no speaker.
"""

import re

from linkify_it.tlds import TLDS

from skill.text.sentences import clauses, sentences

_ENDINGS = frozenset(ending.lower() for ending in TLDS)
_DOTTED = re.compile(r"(?<![\w-])[\w-]{2,64}(?:\.[\w-]{1,64}){0,4}\.([a-z]{2,24})\b(/)?", re.I)
# After a word and a stop with no space, these far more often open a sentence than end a link.
_OPENERS = {*"am as at be by do how in is it my no now one so to you".split()}  # noqa: SIM905
_ADDRESS = re.compile(
    r"https?://|www\.|(?<![\w.])@[a-z]\w{2}|[\w.+-]@[\w-]+\.\w|\w dot (?:com|net|org|co)\b", re.I
)
_CARD = re.compile(r"(?<![\w-])\d{4}(?:[ -]?\d){11,12}(?![\w-])")
_MAYBE_PHONE = re.compile(r"\d[\d ().-]{5,}\d|\b1-8\d\d-\w")
# With no spacing, only a cue tells a phone number from a part number.
_PHONE_CUE = re.compile(r"\b(?:call|text|ring|phone|tel|cell|mobile|whatsapp)\b|\b1-8\d\d-", re.I)
_WAKE_WORD = re.compile(
    r"(?<!with )(?<!to )(?<!my )\b(?:alexa|siri),.*|\b(?:hey|ok|okay),? (?:alexa|siri|google)\b.*",
    re.IGNORECASE,
)
_AT_THE_READER = re.compile(r",\s+(?=you(?: \w+){1,3}\W*$)", re.IGNORECASE)
_PROFANITY = re.compile(
    r"\b(?:\w{0,8}(?:fuck|shit(?!ake| ?zu| ?tzu)|bitch|cunt|(?<!s)wank|nigg[ae])\w*"
    r"|(?:god)?damn\w*|crap(?:py)?"
    r"|(?:dumb|bad|jack)?ass(?:holes?)?|bastards?|arse(?:holes?)?|twats?|bollocks|dickheads?"
    r"|fag(?:got)?s?|retard(?:ed|s)?|piss\w*|wtf|[fs]\W?\*\S*)(?!\w)",
    re.IGNORECASE,
)


def _has_link(text: str) -> bool:
    endings = ((found[1].lower(), found[2]) for found in _DOTTED.finditer(text))
    return any(end in _ENDINGS and (path or end not in _OPENERS) for end, path in endings)


def _has_phone_number(text: str) -> bool:
    if not _MAYBE_PHONE.search(text):
        return False
    if _PHONE_CUE.search(text):
        return True
    from phonenumbers import Leniency, PhoneNumberMatcher

    found = (PhoneNumberMatcher(text, region, Leniency.POSSIBLE) for region in ("US", "GB"))
    spaced = (re.findall(r"\d+", number.raw_string) for matches in found for number in matches)
    return any(len(groups) > 1 and len("".join(groups)) >= 10 for groups in spaced)


def has_contact_details(text: str) -> bool:
    """Tell whether a text has a link, an e-mail address, a handle, or a phone or card number."""
    return bool(_ADDRESS.search(text) or _CARD.search(text) or _has_link(text)) or (
        _has_phone_number(text)
    )


def without_contact_details(text: str) -> str:
    """Blank the words that are contact details, or all digits if they make one together."""
    plain = " ".join("…" if has_contact_details(word) else word for word in text.split())
    return re.sub(r"\+?\(?\d[\d ().-]{5,}\d", "…", plain) if has_contact_details(plain) else plain


def fit_sentences(text: str) -> list[str]:
    """Give a customer's sentences without swearing, or any clause that has contact details."""
    kept = []
    # An insult tacked on to an answer gets a line of its own, which the judge can drop.
    for sentence in (part for whole in sentences(text) for part in _AT_THE_READER.split(whole)):
        parts = clauses(_WAKE_WORD.sub("", sentence))
        fit = _PROFANITY.sub("", "".join(part for part in parts if not has_contact_details(part)))
        kept.append(re.sub(r"(?:[ ,;:-]| and| but| so| or)+$", "", " ".join(fit.split())))
    return [sentence for sentence in kept if any(map(str.isalnum, sentence))]
