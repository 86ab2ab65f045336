"""Turns a reply into an Alexa response that keeps within Alexa's limits."""

import re
from xml.sax.saxutils import escape

from ask_sdk_model import Response
from ask_sdk_model.dialog import DynamicEntitiesDirective
from ask_sdk_model.er.dynamic import Entity, EntityListItem, EntityValueAndSynonyms, UpdateBehavior
from ask_sdk_model.interfaces.alexa.presentation.apl import RenderDocumentDirective
from ask_sdk_model.interfaces.connections.v1 import StartConnectionDirective
from ask_sdk_model.ui import Image, Reprompt, SimpleCard, SsmlOutputSpeech, StandardCard

from skill.titles.spoken import spoken_title
from skill.voice.alexa.screens import document, image_of, screen
from skill.voice.dialogue.turn import Reply
from skill.voice.locale import Locale
from skill.voice.speech.products import option_said

# With the limits on ids, slots and links, these keep a whole response under Alexa's 24 KB,
# even where JSON spends twelve bytes on a character.
ATTRIBUTE_BYTES_WITH_SCREEN = 5000
_SPEECH_BYTES = 2900
_ENTITIES, _ENTITY_CHARACTERS = 12, 60
_LINK_BYTES = 2000
_SCREEN_BYTES = 6000
_NOT_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def bounded(text: str) -> str:
    """Drop control characters, and cut overlong text at a word."""
    text = " ".join(_NOT_XML.sub(" ", text).split())
    while len(ascii(text)) > _SPEECH_BYTES:
        text = text[: len(text) * 3 // 4].rpartition(" ")[0]
    return text


def _ssml(*texts: str) -> SsmlOutputSpeech:
    return SsmlOutputSpeech(
        ssml=f"<speak>{escape(' '.join(filter(None, map(bounded, texts))))}</speak>"
    )


def _card(reply: Reply) -> SimpleCard | StandardCard | None:
    if not (reply.listing and (reply.finding or reply.link)):
        return None
    title = bounded(spoken_title(reply.listing))
    link = reply.link if len(ascii(reply.link)) <= _LINK_BYTES else ""
    text = f"{bounded(reply.speech)}\n{link}".strip()
    if image := image_of(reply.listing):
        return StandardCard(title, text, Image(large_image_url=image))
    return SimpleCard(title, text)


def _entities(reply: Reply) -> DynamicEntitiesDirective | None:
    """Tell speech recognition which names and options the shopper may say next."""
    variants = reply.listing.product.variants if reply.listing else ()
    options = reply.options or [*dict.fromkeys(v for one in variants for v in one.options.values())]
    said = [*(name for _, name in reply.choices), *map(option_said, options[:_ENTITIES])]
    names = [name for name in dict.fromkeys(said) if 0 < len(ascii(name)) - 2 <= _ENTITY_CHARACTERS]
    values = [Entity(str(n), EntityValueAndSynonyms(name)) for n, name in enumerate(names)]
    types = [EntityListItem("Phrase", values)]
    return (
        DynamicEntitiesDirective(UpdateBehavior.REPLACE, types) if values and reply.prompt else None
    )


def to_response(locale: Locale, reply: Reply, *, has_screen: bool) -> Response:
    """Build the response. The session stays open exactly when the reply prompts."""
    if reply.asin and reply.listing:
        hand_over = StartConnectionDirective(
            uri="connection://AMAZON.AddToShoppingCart/1",
            input={"products": [{"asin": reply.asin}]},
            token=reply.token,
        )
        return Response(_ssml(reply.speech) if reply.speech else None, directives=[hand_over])
    response = Response(
        output_speech=_ssml(reply.speech, reply.prompt),
        reprompt=Reprompt(_ssml(reply.prompt)) if reply.prompt else None,
        card=_card(reply),
        should_end_session=not reply.prompt,
    )
    if has_screen and (shown := screen(locale, reply)) and len(ascii(shown)) <= _SCREEN_BYTES:
        response.directives = [RenderDocumentDirective("shelftalk", document(), {"screen": shown})]
    if entities := _entities(reply):
        response.directives = [*(response.directives or ()), entities]
    return response
