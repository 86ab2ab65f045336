"""A shopper's question, as the answerer takes it."""

from dataclasses import dataclass

from skill.domain import LIKELY
from skill.errors import InputError
from skill.inference.calibration import thresholds
from skill.inference.encoder import Encoding
from skill.inference.interpreter import Interpretation, interpret

QUESTION_LIMIT = 2000
TOPICS = ("price", "stock", "options", "rating", "reviews", "shop")


@dataclass(frozen=True)
class Asked:
    """A question. One serves any number of products."""

    text: str
    encoding: Encoding
    topic: str = ""
    """One of `TOPICS`, or empty for one that the product's evidence must answer."""
    options: tuple[str, ...] = ()
    """Its words for sizes, colours and the like."""
    names: tuple[str, ...] = ()
    """Its other words that may name an option, the product, or something else."""
    aspect: str = ""
    """Which option's values it asks for."""

    @property
    def is_yes_no(self) -> bool:
        """Whether it asks for a yes or a no."""
        return self.encoding.yes_no >= LIKELY


def asked_in(meant: Interpretation) -> Asked:
    """Make a question of interpreted words."""
    options, names = meant.tagged("option"), meant.tagged("name", "kind", "feature")
    chances = {topic: meant.chances[topic] for topic in TOPICS}
    if options:  # taken as a question, "can i get it in red" is one on stock
        chances["stock"] += sum(
            meant.chances[other] for other in ("buy", "option", "again", "refine")
        )
    topic, is_sure = (
        max(TOPICS, key=chances.__getitem__),
        sum(chances.values()) >= thresholds().fact,
    )
    aspect = " ".join(meant.tagged("aspect"))
    return Asked(meant.text, meant.encoding, topic * is_sure, tuple(options), tuple(names), aspect)


def understand(question: str) -> Asked:
    """Check and interpret a question."""
    if not any(map(str.isalnum, question)):
        raise InputError("the question is empty")
    if len(question) > QUESTION_LIMIT:
        raise InputError(f"the question is longer than {QUESTION_LIMIT} characters")
    return asked_in(interpret(question, "product"))
