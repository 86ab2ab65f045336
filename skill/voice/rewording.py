"""Makes a whole question of a statement, or of a few words that change the last question."""

from skill.voice.picking import by_position
from skill.voice.turn import Turn

_LONGEST_OBJECT = 3  # words


def with_new_object(turn: Turn, text: str) -> str:
    """After "does it work with ps4", take "and pc" for "does it work with pc"."""
    words, asked, grammar = text.split(), turn.state.question.split(), turn.locale.grammar
    places = [i for i, word in enumerate(asked) if word in grammar["compatibility"]]
    is_product = words[0] in grammar["determiners"] or by_position(turn, text) is not None
    if not places or is_product or len(words) > _LONGEST_OBJECT:
        return ""
    has_own = words[0] in grammar["compatibility"]
    return " ".join(asked[: places[-1] + (not has_own)] + words)


def as_question(turn: Turn, statement: str) -> str:
    """Turn "it is quiet" into "is it quiet", and "it folds flat" into "does it folds flat".

    The models read past the spare "s", and no shopper hears it.
    """
    subject, verb, *rest = [*statement.replace("it's ", "it is ", 1).split(), "", ""]
    if subject not in turn.locale.grammar["pronouns"] + turn.locale.grammar["subjects"]:
        return statement
    if verb in ("has", "have"):
        return " ".join(["does", subject, "have", *rest]).strip()
    words = (
        [verb, subject] if verb in turn.locale.grammar["auxiliaries"] else ["does", subject, verb]
    )
    return " ".join(words + rest).strip()
