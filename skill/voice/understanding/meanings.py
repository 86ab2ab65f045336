"""Gives the one command that some words mean, at this point of the conversation."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, cast

from msgspec.structs import replace as changed

from skill.answers.questions import TOPICS, asked_in
from skill.inference.calibration import thresholds
from skill.inference.interpreter import Interpretation, Span, interpret
from skill.search.entries import facet
from skill.search.parsing import key_words, query_in
from skill.search.query import MOST_PHRASES, ORDERS, Query
from skill.search.tags import kinds_sold
from skill.store.interface import Store
from skill.text.words import WORDS, plain_words, term
from skill.voice import commands
from skill.voice.commands import Command, Reference
from skill.voice.locale import Locale
from skill.voice.state import State
from skill.voice.understanding.rewording import as_question, with_new_object
from skill.voice.understanding.samples import Heard, openings, rematched, wording

_NAMING = ("name", "kind", "place")
HARD_TO_UNDO = ("buy", "stop", "no", "start_over", "wrong", "off_topic")


@dataclass(frozen=True)
class _Utterance:
    store: Store
    locale: Locale
    state: State
    meant: Interpretation

    def only(self, *tags: str) -> "_Utterance":
        return self.within([span for span in self.meant.spans if span.tag in tags])

    def within(self, spans: list[Span]) -> "_Utterance":
        return replace(self, meant=replace(self.meant, spans=spans))

    def query(self) -> Query:
        return query_in(self.store, self.meant)

    def is_overall(self) -> bool:
        ordering = " ".join(self.meant.tagged("cheap", "dear", "rated", "light", "heavy"))
        return bool(re.search(self.locale.hear["forms"]["superlative"], ordering))

    def _place(self) -> int | Literal["last", "middle", "other"] | None:
        counted = re.findall(self.locale.hear["forms"]["counted"], " ".join(self.meant.words))
        for word in plain_words(" ".join([*counted, *self.meant.tagged("place")][-1:])):
            word = self.locale.hear["places"].get(word, word)
            if word.isdecimal() and len(word) < 4:
                return int(word)
            if word in ("last", "middle", "other"):
                return cast("Literal['last', 'middle', 'other']", word)
        return None

    def reference(self) -> Reference:
        if (place := self._place()) is not None:
            return Reference(place=place)
        tagged = [
            span for span in self.meant.spans if span.tag not in ("", "this", "count", "place")
        ]
        return Reference(query=self.within(tagged).query(), is_overall=self.is_overall())

    def pick(self) -> Command:
        priced = (
            rf"\$(\d{{1,9}})|(\d{{1,9}})[ -](?:{'|'.join(WORDS['money'])}|{self.locale.units})\b"
        )
        amount = re.search(priced, " ".join(self.meant.words))
        if amount and not self.meant.tagged("max", "min"):
            return commands.Pick(Reference(about_price=float(amount[1] or amount[2])))
        return commands.Pick(self.reference(), key_words(self.meant))

    def namings(self) -> list[list[Span]]:
        """Group the spans that together name one product."""
        groups: list[list[Span]] = []
        for span in (span for span in self.meant.spans if span.tag in (*_NAMING, "this")):
            if groups and groups[-1][-1].places.stop == span.places.start and span.tag != "this":
                groups[-1].append(span)
            else:
                groups.append([span])
        return groups

    def bare(self) -> str:
        """Put "it" in place of the words that may name products."""
        words, groups, grammar = self.meant.words, self.namings(), self.locale.grammar
        if not groups:
            return ""
        start, end = groups[0][0].places.start, groups[-1][-1].places.stop
        start -= bool(start and words[start - 1] in grammar["determiners"])
        end += bool(words[end:] and words[end] in grammar["closers"])
        return as_question(
            self.locale, " ".join([*words[:start], self.locale.hear["forms"]["it"], *words[end:]])
        )

    def names_two(self) -> bool:
        """Tell "the lynx and the rodan" from one product that is named beside another thing."""
        groups = self.namings()
        between = (
            self.meant.words[groups[0][-1].places.stop : groups[-1][0].places.start]
            if groups
            else []
        )
        is_named = any(span.tag in ("name", "place") for group in groups for span in group)
        return is_named and self.locale.has("pairing", " ".join(between))

    def ask(self, topic: str) -> commands.Ask:
        asked = asked_in(self.meant)
        is_fact = topic in TOPICS and topic != "shop"
        return commands.Ask(
            as_question(self.locale, self.meant.text),
            self.bare(),
            self.only(
                *_NAMING, *["option"] * (not self.state.product), *["cheap", "dear"] * is_fact
            ).reference(),
            topic if topic in TOPICS else "",
            asked.options[:MOST_PHRASES],
            asked.names[:MOST_PHRASES],
            asked.aspect,
        )

    def again(self) -> Command:
        start = next((span.places.start for span in self.meant.spans if span.tag), 2)
        last = self.state.asked.question if self.state.asked else ""
        reworded = with_new_object(self.locale, last, self.meant.words[min(start, 2) :])
        asked = changed(self.ask(""), reference=self.reference())
        return commands.AskAgain(changed(asked, question=reworded or asked.question))

    def buy(self, *, is_sure: bool = True) -> commands.Buy:
        counted = plain_words(" ".join(self.meant.tagged("count")[-1:]))
        numbers = [self.locale.hear["counts"].get(word, word) for word in counted]
        return commands.Buy(
            self.reference(),
            tuple(self.meant.tagged("option", "name", "feature", "kind")[-MOST_PHRASES:]),
            tuple(self.meant.tagged("option")[-MOST_PHRASES:]),
            next((int(n) for n in numbers if n.isdecimal() and len(n) < 7), None),
            is_sure,
            tuple(w for w in " ".join(self.meant.tagged("")).split() if len(w) > 2 and w.isalpha()),
        )

    def choose(self) -> Command:
        purchase = self.buy()
        if not (purchase.phrases or purchase.quantity):  # a word that the interpreter has not met
            purchase = changed(purchase, phrases=(self.meant.text,))
        asked = changed(
            self.ask("stock"), reference=Reference(), options=purchase.options or purchase.phrases
        )
        return commands.Choose(purchase, asked)

    def _aspect(self) -> str:
        """Give what "compare the inseam on these" is about."""
        skipped = self.locale.grammar["comparing"] + self.locale.grammar["pronouns"]
        words = " ".join(self.meant.tagged("feature", "aspect")).split()
        words = [word for word in words if word not in skipped]
        return " ".join(words and [*words, *self.meant.tagged("rated")])  # "the flex rating"

    def compare(self, meaning: str) -> Command:
        spans, words, grammar = self.meant.spans, self.meant.words, self.locale.grammar
        groups = self.namings()
        named = (group for group in groups if group[0].tag != "kind" or len(groups) > 1)
        references = tuple(self.within(group).reference() for group in named)
        question = ""
        if feature := next((span for span in spans if span.tag == "feature"), None):
            start, forms = feature.places.start, self.locale.hear["forms"]
            start -= bool(start and words[start - 1] in grammar["auxiliaries"])
            verb, *rest = words[start : feature.places.stop]
            verbs = [forms["singular"].get(verb, verb)] if rest else [forms["being"], verb]
            question = as_question(self.locale, " ".join([forms["it"], *verbs, *rest]))
        order = next((span.tag for span in spans if span.tag in ORDERS), None)
        if words[0] in grammar["comparing"] and (aspect := self._aspect()):
            question = self.locale.hear["forms"]["aspect"].format(words=aspect)
            order = None if order == "rated" else order
        elif self.names_two() and meaning != "difference":
            is_a_choice = words[0] in grammar["choosing"] or {*words} & {*grammar["comparing"]}
            question = question if meaning == "compare" and is_a_choice else self.bare()
        if not order and self.locale.has("pricing", " ".join(words)) and self.names_two():
            order = "cheap"
        return commands.Compare(references, order, question, self.is_overall())


def _likeliest(said: _Utterance, intent: str) -> str:
    """Choose a meaning. One that is hard to undo must be sure, as must a "find" that is not one."""
    chances, state = said.meant.chances, said.state
    meaning = max(chances, key=chances.__getitem__)
    is_sure = chances[meaning] >= thresholds().command
    if intent == "FindIntent" and meaning != "find" and (state.stage == "start" or not is_sure):
        return meaning if meaning in ("browse", "brands", "shop") and is_sure else "find"
    if meaning == "buy" and said.locale.has("refusals", said.meant.text):
        return "pause"
    if meaning == "buy" and not is_sure and intent != "BuyIntent":
        is_asking = openings(said.locale).get(intent) in said.locale.grammar["auxiliaries"]
        return "stock" if is_asking and asked_in(said.meant).topic == "stock" else "maybe_buy"
    if meaning in HARD_TO_UNDO and meaning != "buy" and not is_sure:
        return "question" if state.product and meaning == "off_topic" else "unclear"
    if state.stage == "choice" and meaning in ("pick", "refine", "again"):
        return "option"
    if intent == "SameQuestionIntent" and state.asked and meaning == "pick":
        return "again"
    if meaning in TOPICS and not asked_in(said.meant).topic:
        return "question"
    is_a_question = intent in openings(said.locale) and state.product and not is_sure
    return "question" if is_a_question and meaning not in (*TOPICS, "find", "compare") else meaning


def _other_kind(said: _Utterance) -> str:
    """Find a word for a kind that the shop sells, and that is not the kind at hand."""
    products, state = said.store.products, said.state
    sold = kinds_sold(products, said.meant.words)
    entry = products.entry(state.product or "".join(state.shown[:1]))
    return "" if entry and sold.keys() & entry.facets else "".join([*sold.values()][-1:])


def _command(said: _Utterance, meaning: str) -> Command:
    if meaning == "cheaper" and (kind := _other_kind(said)):
        return commands.Search(Query(kind=kind, order="cheap"), kind)
    if meaning in ("find", "refine"):
        query = said.query()
        if (
            said.meant.tagged("place")
            and not said.meant.tagged("kind", "name")
            and said.state.shown
        ):
            return said.pick()
        return (commands.Search if meaning == "find" else commands.Refine)(
            query, key_words(said.meant)
        )
    if meaning in ("browse", "brands"):
        query = said.only("kind", "men", "women", "kids").query()
        return commands.Browse("kind" if meaning == "browse" else "brand", query)
    if meaning in ("compare", "difference"):
        return said.compare(meaning)
    if meaning in ("question", *TOPICS):
        return said.compare(meaning) if said.names_two() else said.ask(meaning)
    if meaning in ("describe", "full_name"):
        return commands.Tell(meaning, said.reference(), key_words(said.meant))  # type: ignore[arg-type]
    with_words: dict[str, Callable[[], Command]] = {
        "pick": said.pick,
        "again": said.again,
        "buy": said.buy,
        "maybe_buy": lambda: said.buy(is_sure=False),
        "option": said.choose,
    }
    return with_words[meaning]() if meaning in with_words else commands.Plain(meaning)


def _pointing(store: Store, state: State, text: str) -> str:
    """Make "this" of "this stroller": the interpreter cannot tell the product from a part of it."""
    words = text.split()
    places = [n for n, word in enumerate(words[:-1], 1) if word in WORDS["pointing"]]
    if places and (entry := store.products.entry(state.product)):
        own = [n for n in places if facet("is", term(words[n])) in entry.facets]
        return " ".join(word for n, word in enumerate(words) if n not in own)
    return text


def understand(
    store: Store, locale: Locale, state: State, heard: Heard
) -> tuple[Command, Interpretation | None]:
    """Give the command, and the interpretation so that no words are encoded twice."""
    heard = rematched(locale, heard)
    if not heard.value:
        fixed = locale.hear["fixed"].get(heard.intent, "unclear")
        if fixed in TOPICS:
            return commands.Ask(locale.hear["intents"][heard.intent][0], topic=fixed), None
        whole: dict[str, Command] = {
            "buy": commands.Buy(),
            "browse": commands.Browse("kind"),
            "difference": commands.Compare(),
            "describe": commands.Tell("describe"),
            "full_name": commands.Tell("full_name"),
        }
        return whole.get(fixed, commands.Plain(fixed)), None
    text = _pointing(store, state, wording(locale, heard))
    said = _Utterance(store, locale, state, interpret(text, state.stage))
    return _command(said, _likeliest(said, heard.intent)), said.meant
