"""Plays Alexa's part for `chat` and the simulator: words in, request envelopes out."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from skill.voice.locale import DEFAULT_LOCALE, locale
from skill.voice.state import State
from skill.voice.understanding.samples import match, without_courtesies

Json = dict[str, Any]
SIMULATOR_SKILL_ID = "amzn1.ask.skill.simulator"


@dataclass(frozen=True)
class Exchange:
    """One turn."""

    speech: str
    """Plain text."""
    request: Json
    response: Json


@dataclass
class Conversation:
    """A shopper's session. Once it ends, the next utterance starts another."""

    handle: Callable[[Json], Json]
    locale: str = DEFAULT_LOCALE
    has_screen: bool = False
    attributes: Json | None = None
    """None while no session is open."""

    def open(self) -> Exchange:
        """Launch the skill."""
        self.attributes = None
        return self.send({"type": "LaunchRequest"})

    def say(self, utterance: str) -> Exchange:
        """Say something, with or without "ask shelf talk" before it."""
        language = locale(self.locale)
        text = without_courtesies(language, utterance)
        name = language.hear["invocation"].replace(" ", " ?")
        if launched := re.match(
            rf"(?:{'|'.join(language.grammar['launchers'])}) {name}(?: and)?\b", text
        ):
            text = text[launched.end() :].strip()
            if not text:
                return self.open()
        if text in language.grammar["exits"]:
            return self.send({"type": "SessionEndedRequest", "reason": "USER_INITIATED"})
        heard = match(language, text)
        slots = {heard.slot: {"name": heard.slot, "value": heard.value}} if heard.slot else {}
        return self.send(
            {"type": "IntentRequest", "intent": {"name": heard.intent, "slots": slots}}
        )

    def touch(self, product: str | int) -> Exchange:
        """Touch a product on the screen, by its id or by its place in the list."""
        if isinstance(product, int):
            product = "".join(State.restore(self.attributes).shown[product - 1 : product])
        arguments = ["pick", quote(product, safe="", errors="replace")]
        return self.send({"type": "Alexa.Presentation.APL.UserEvent", "arguments": arguments})

    def resume(self, token: str, error: str = "") -> Exchange:
        """Come back from a hand-over, which ended well or with one of Alexa's error codes."""
        result = {"code": f"AlexaShopping.{error}"} if error else None
        cause = {"type": "ConnectionCompleted", "token": token, "status": {"code": "200"}}
        return self.send({"type": "SessionResumedRequest", "cause": cause | {"result": result}})

    def send(self, request: Json) -> Exchange:
        """Send any request within this session."""
        who = {
            "application": {"applicationId": SIMULATOR_SKILL_ID},
            "user": {"userId": "simulator"},
        }
        interfaces: Json = {"Alexa.Presentation.APL": {}} if self.has_screen else {}
        session = {
            "new": self.attributes is None,
            "sessionId": "simulator",
            "attributes": self.attributes or {},
        }
        # A fixed time keeps a conversation repeatable; only the signed endpoint checks it.
        stamp = {
            "requestId": "simulator",
            "timestamp": "2020-01-01T00:00:00Z",
            "locale": self.locale,
        }
        envelope = {
            "version": "1.0",
            "session": session | who,
            "context": {
                "System": {
                    **who,
                    "device": {"deviceId": "simulator", "supportedInterfaces": interfaces},
                }
            },
            "request": stamp | request,
        }
        reply = self.handle(envelope)
        is_open = reply["response"].get("shouldEndSession") is False
        self.attributes = reply.get("sessionAttributes", {}) if is_open else None
        ssml = reply["response"].get("outputSpeech", {}).get("ssml", "")
        return Exchange(html.unescape(re.sub("<[^>]*>", "", ssml)), envelope, reply)
