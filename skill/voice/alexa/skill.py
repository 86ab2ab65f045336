"""The skill object that the simulator, Flask and Lambda all run."""

import json
import logging
import traceback
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from ask_sdk_core.dispatch_components import AbstractExceptionHandler, AbstractRequestHandler
from ask_sdk_core.exceptions import SerializationException
from ask_sdk_core.handler_input import HandlerInput
from ask_sdk_core.skill_builder import SkillBuilder
from ask_sdk_model import RequestEnvelope, Response

from skill.errors import InputError, ShelftalkError, StoreError, UnknownProductError
from skill.store.interface import Latest
from skill.store.journal import Journal
from skill.voice.alexa.responses import ATTRIBUTE_BYTES_WITH_SCREEN, bounded, to_response
from skill.voice.alexa.serializer import LenientSerializer
from skill.voice.commands import Pick, Reference
from skill.voice.dialogue.actions import act, launch
from skill.voice.dialogue.purchases import resume
from skill.voice.dialogue.turn import Reply, Turn
from skill.voice.locale import locale
from skill.voice.speech.answers import unheard
from skill.voice.state import State
from skill.voice.understanding.meanings import understand
from skill.voice.understanding.samples import ENDINGS, FALLBACK, Heard, rematched

Json = dict[str, Any]
Observer = Callable[[Reply | None], None]
"""Is told of each reply, or of None for a request that failed."""
_LOG = logging.getLogger("shelftalk")


class ForeignSkillError(ShelftalkError):
    """A request that was meant for another skill."""


def _get(value: Any, path: str) -> Any:
    """Follow dotted attributes, any of which a request may lack."""
    for name in path.split("."):
        value = getattr(value, name, None)
    return value


def _heard(request: Any) -> Heard:
    slots = _get(request, "intent.slots") or {}
    value = next(filter(None, (_get(slot, "value") for slot in slots.values())), "")
    return Heard(_get(request, "intent.name") or FALLBACK, value=value)


def _spoken(turn: Turn, request: Any) -> Reply:
    command, meant = understand(turn.store, turn.locale, turn.state, _heard(request))
    if meant:
        turn.encodings[meant.text] = meant.encoding
    return act(turn, command)


def _touch(turn: Turn, request: Any) -> Reply:
    touched = unquote(str((request.arguments or [""])[-1]))
    return act(turn, Pick(Reference(id=touched) if touched else Reference(place=0)))


def _resumed(turn: Turn, request: Any) -> Reply:
    return resume(turn, _get(request, "cause.token") or "", _get(request, "cause.result"))


_SPOKEN_REQUESTS: dict[str, Callable[[Turn, Any], Reply]] = {
    "LaunchRequest": lambda turn, _: launch(turn),
    "IntentRequest": _spoken,
    "Alexa.Presentation.APL.UserEvent": _touch,
    "SessionResumedRequest": _resumed,
}


class _DialogueHandler(AbstractRequestHandler):
    def __init__(self, store: Latest, journal: Journal | None, observe: Observer) -> None:
        self._store, self._journal, self._observe = store, journal, observe

    def can_handle(self, handler_input: HandlerInput) -> bool:
        return _get(handler_input, "request_envelope.request.object_type") in _SPOKEN_REQUESTS

    def handle(self, handler_input: HandlerInput) -> Response:
        envelope: Any = handler_input.request_envelope
        request, session = envelope.request, envelope.session
        state = State.restore(_get(session, "attributes"))
        language = locale(request.locale)
        if rematched(language, _heard(request)).intent in ENDINGS:  # works even with no store
            return to_response(language, Reply(language.say("goodbye")), has_screen=False)
        apl = _get(envelope, "context.system.device.supported_interfaces.alexa_presentation_apl")
        turn = Turn(self._store.get(), language, state, self._journal, apl is not None)
        try:
            reply = _SPOKEN_REQUESTS[request.object_type](turn, request)
        except UnknownProductError:
            state, reply = State(), Reply(turn.say("gone"), turn.say("ask_product"))
        is_one_shot = request.object_type == "IntentRequest" and _get(session, "new")
        if (
            is_one_shot
            and reply.finding
            and not (unheard(reply.finding, state.heard) or state.offered)
        ):
            reply = replace(reply, prompt="")
        self._observe(reply)
        state.speech, state.prompt = bounded(reply.speech), reply.prompt
        attributes = state.attributes()
        if session:
            handler_input.attributes_manager.session_attributes = attributes
        has_screen = turn.has_screen and len(ascii(attributes)) <= ATTRIBUTE_BYTES_WITH_SCREEN
        return to_response(turn.locale, reply, has_screen=has_screen)


class _SilentHandler(AbstractRequestHandler):
    """Takes a session's end, and any request that allows no speech."""

    def can_handle(self, handler_input: HandlerInput) -> bool:  # noqa: ARG002
        return True

    def handle(self, handler_input: HandlerInput) -> Response:
        request = handler_input.request_envelope.request
        reason, cause = _get(request, "reason.value"), _get(request, "error.object_type.value")
        if reason == "ERROR" or _get(request, "error"):
            _LOG.error("Alexa reported %s, %s: %s", reason, cause, _get(request, "error.message"))
        return Response()


class _Apology(AbstractExceptionHandler):
    def __init__(self, observe: Observer) -> None:
        self._observe = observe

    def can_handle(self, handler_input: HandlerInput, exception: Exception) -> bool:  # noqa: ARG002
        return True

    def handle(self, handler_input: HandlerInput, exception: Exception) -> Response:
        # Other errors' messages may quote the shopper, whose words stay out of the logs.
        cause = exception if isinstance(exception, StoreError) else type(exception).__name__
        _LOG.error(
            "A request failed: %s\n%s", cause, "".join(traceback.format_tb(exception.__traceback__))
        )
        self._observe(None)
        language = locale(_get(handler_input, "request_envelope.request.locale"))
        reply = Reply(language.say("sorry"), language.say("try_again"))
        return to_response(language, reply, has_screen=False)


class Skill:
    """The Alexa skill over a store."""

    def __init__(
        self,
        store: Latest,
        journal: Journal | None = None,
        skill_id: str | None = None,
        observe: Observer = lambda _: None,
    ) -> None:
        builder = SkillBuilder()
        builder.skill_id = skill_id  # type: ignore[assignment]
        builder.add_request_handler(_DialogueHandler(store, journal, observe))
        builder.add_request_handler(_SilentHandler())
        builder.add_exception_handler(_Apology(observe))
        self.sdk_skill: Any = builder.create()
        self.sdk_skill.serializer = LenientSerializer()

    def read(self, request: Mapping[str, Any]) -> RequestEnvelope:
        """Parse a request envelope, and refuse it if it is for another skill."""
        if not (isinstance(request, Mapping) and isinstance(request.get("request"), dict)):
            raise InputError("not an Alexa request")
        try:
            envelope: RequestEnvelope = self.sdk_skill.serializer.deserialize(
                json.dumps(request), RequestEnvelope
            )
        except SerializationException as error:
            raise InputError("not an Alexa request") from error
        if self.sdk_skill.skill_id not in (
            None,
            _get(envelope, "context.system.application.application_id"),
        ):
            raise ForeignSkillError("the request is for another skill")
        return envelope

    def handle(self, request: Mapping[str, Any]) -> Json:
        """Answer one request envelope with a response envelope."""
        response: Json = self.sdk_skill.serializer.serialize(
            self.sdk_skill.invoke(self.read(request), None)
        )
        return response
