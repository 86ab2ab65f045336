"""The endpoint that Alexa calls. It is an app of its own, so a tunnel exposes nothing else."""

import sys
from types import SimpleNamespace
from typing import Any

from cryptography import x509
from cryptography.x509.verification import Store
from flask import Flask, abort, request

from skill.errors import InputError
from skill.voice.alexa.skill import ForeignSkillError, Skill
from skill.web.signatures import BadSignatureError, Fetch, check_signature, download_chain

# The adapter imports certvalidator for a check that we replace: see `signatures`.
_ABSENT: Any = SimpleNamespace(CertificateValidator=None, PathError=None, ValidationError=None)
sys.modules["certvalidator"] = sys.modules["certvalidator.errors"] = _ABSENT

from flask_ask_sdk.skill_adapter import SkillAdapter  # noqa: E402

REQUEST_BYTES = 256_000


def signed_app(skill: Skill, roots: list[x509.Certificate], fetch: Fetch = download_chain) -> Flask:
    """Serve a skill, which must have an id, to requests that are signed and recent."""
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=REQUEST_BYTES, ASK_SDK_VERIFY_SIGNATURE=False)
    trusted = Store(roots)
    adapter: Any = SkillAdapter(skill.sdk_skill, skill.sdk_skill.skill_id, app=app)

    @app.post("/")
    def alexa() -> Any:
        signature, address = (
            request.headers.get(n, "") for n in ("Signature-256", "SignatureCertChainUrl")
        )
        try:
            check_signature(request.get_data(), signature, address, trusted, fetch)
            envelope = skill.read(request.get_json(force=True))
        except (BadSignatureError, InputError, ForeignSkillError) as error:
            app.logger.warning("A request was refused: %s", error)
            abort(400)
        if getattr(getattr(envelope.request, "timestamp", None), "tzinfo", None) is None:
            abort(400)
        return adapter.dispatch_request()  # which checks the time

    return app
