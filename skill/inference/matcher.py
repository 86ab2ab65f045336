"""The matcher: a cross-encoder that confirms evidence before it is stated as fact."""

from dataclasses import dataclass

from skill.inference.sessions import Floats, run
from skill.inference.vocabulary import Tokens, vocabulary
from skill.inference.wording import normalise

BEARINGS = ("yes", "no", "informs", "nothing")
_QUESTION_TOKENS = 32
_OTHER_TOKENS = 44
LONGEST_PAIR = _QUESTION_TOKENS + _OTHER_TOKENS + 3
PAIRS = 3
_TOKENS = 105  # three spoken pairs, or one or two long typed ones


def tokenize_pair(question: str, other: str) -> Tokens:
    """Make the matcher's input."""
    return vocabulary("wordpiece").tokenize(
        (normalise(question), _QUESTION_TOKENS), (normalise(other), _OTHER_TOKENS)
    )


def answer_statement(question: str, answer: str) -> str:
    """Make a passage of an answer to another question. If either is cut, it is the question."""
    return f"{answer} (asked: {question})"


@dataclass
class Allowance:
    """What one request may still cross-encode. The slowest requests are those that use it all."""

    pairs: int = PAIRS
    tokens: int = _TOKENS

    def _match(self, question: str, other: str, *, is_long_ok: bool = False) -> list[Floats] | None:
        if self.pairs < 1:
            return None
        if len((pair := tokenize_pair(question, other)).ids) > self.tokens and not is_long_ok:
            return None
        self.pairs, self.tokens = self.pairs - 1, self.tokens - len(pair.ids)
        return run("matcher", **vocabulary("wordpiece").inputs(pair))

    def confirm_twin(self, asked: str, stored: str) -> Floats | None:
        """Give the probability of each of `RELATIONS` between two questions, if there is room."""
        outputs = self._match(asked, stored)
        return outputs[0] if outputs else None

    def weigh_passage(self, question: str, passage: str, *, is_long_ok: bool) -> Floats | None:
        """Give the probability of each of `BEARINGS` on the question, if there is room."""
        outputs = self._match(question, passage, is_long_ok=is_long_ok)
        return outputs[1] if outputs else None
