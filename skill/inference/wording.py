"""Makes typed and spoken text look alike to the models."""

from text_to_num import alpha2digit

from skill.text.words import join_letters

_LONGEST = 2000  # characters; far more than any model reads


def normalise(text: str) -> str:
    """Fold case, spacing, closing punctuation and number words: "Windows Ten?" is "windows 10"."""
    plain = " ".join(join_letters(text[:_LONGEST]).lower().split()).rstrip("?!. ")
    # A lone "one" is more often a pronoun than a number.
    return str(alpha2digit(plain, "en", threshold=1.5))
