"""The local app: the simulator, the console, and unsigned requests."""

from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from skill.errors import InputError, ShelftalkError, StoreError
from skill.shop import Shop
from skill.store.journal import Journal
from skill.voice.alexa.conversation import Conversation
from skill.voice.alexa.skill import Skill
from skill.voice.dialogue.turn import Reply
from skill.web.console import console
from skill.web.insight import insight

_REQUEST_BYTES = 256_000
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host")
_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; form-action 'self'"


def _refuse_strangers() -> None:
    """Keep out other sites' pages, rebound names and tunnels: nothing here has a login."""
    is_local = request.remote_addr in _LOOPBACK and urlsplit(request.host_url).hostname in _LOOPBACK
    is_our_page = request.origin in (None, request.host_url.rstrip("/"))
    if not (is_local and is_our_page) or any(name in request.headers for name in _PROXY_HEADERS):
        abort(403, "only this machine's own pages may use the simulator")


def _talk(shop: Shop, given: Any) -> dict[str, Any]:
    """Take one turn. The page carries the session, as Alexa would."""
    if not isinstance(given, dict):
        raise InputError("send a JSON object")
    replies: list[Reply | None] = []
    skill = Skill(shop.storage, shop.storage.journal, observe=replies.append)
    conversation = Conversation(
        skill.handle, str(given.get("locale")), True, given.get("attributes")
    )
    if isinstance(given.get("touch"), int | str):
        exchange = conversation.touch(given["touch"])
    elif "resume" in given:
        exchange = conversation.resume(str(given["resume"]), str(given.get("error", "")))
    else:
        exchange = conversation.say(str(given["text"])) if "text" in given else conversation.open()
    workings = insight(shop.storage.get(), next(iter(replies), None))
    return vars(exchange) | workings | {"attributes": conversation.attributes}


def local_app(shop: Shop, inbox: Journal | None = None) -> Flask:
    """Make the app. The console reads `inbox`, or else the store's own journal."""
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = _REQUEST_BYTES
    app.before_request(_refuse_strangers)
    app.register_blueprint(console(shop, inbox or shop.storage.journal))

    @app.get("/")
    def simulator() -> Response:
        return app.send_static_file("simulator.html")

    @app.post("/invoke")
    def invoke() -> dict[str, Any]:
        return shop.skill.handle(request.get_json(force=True))

    @app.post("/talk")
    def talk() -> dict[str, Any]:
        return _talk(shop, request.get_json(force=True))

    @app.errorhandler(ShelftalkError)
    @app.errorhandler(RecursionError)
    def refuse(error: Exception) -> tuple[dict[str, str], int]:
        cause = (
            "the request is nested too deeply" if isinstance(error, RecursionError) else str(error)
        )
        return {"error": cause}, 503 if isinstance(error, StoreError) else 400

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[dict[str, str | None], int]:
        return {"error": error.description}, error.code or 500

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(
            {"Content-Security-Policy": _POLICY, "X-Content-Type-Options": "nosniff"}
        )
        return response

    return app
