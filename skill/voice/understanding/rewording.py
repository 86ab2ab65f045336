"""Makes a whole question of a statement, or of a few words that change the last question."""

from skill.voice.locale import Locale


def with_new_object(locale: Locale, question: str, words: list[str]) -> str:
    """After "does it work with ps4", take "pc" for "does it work with pc"."""
    asked, links = question.split(), locale.grammar["compatibility"]
    places = [place for place, word in enumerate(asked) if word in links]
    if not (places and words):
        return ""
    return " ".join(asked[: places[-1] + (words[0] not in links)] + words)


def as_question(locale: Locale, statement: str) -> str:
    """Turn "it is quiet" into "is it quiet", and "it folds flat" into "does it folds flat".

    The models read past the spare "s", and no shopper hears it.
    """
    forms = locale.hear["forms"]
    for short, long in forms["contractions"].items():
        statement = statement.replace(f"{short} ", f"{long} ", 1)
    subject, verb, *rest = [*statement.split(), "", ""]
    if subject not in locale.grammar["pronouns"] + locale.grammar["subjects"]:
        return statement
    is_auxiliary = verb in locale.grammar["auxiliaries"] and verb not in forms["having"]
    words = (
        [verb, subject]
        if is_auxiliary
        else [forms["asking"], subject, forms["having"].get(verb, verb)]
    )
    return " ".join(words + rest).strip()
