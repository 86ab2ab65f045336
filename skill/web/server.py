"""Runs the local app, and the signed endpoint if it is wanted."""

import logging
import sys
import threading
import webbrowser
from typing import Any

from flask import Flask
from waitress.server import create_server

from skill.errors import InputError
from skill.shop import Shop
from skill.voice.alexa.skill import Skill
from skill.web.local import local_app


def _listen(app: Flask, port: int, label: str) -> Any:
    try:
        # Proxy headers are kept, so that the local app can refuse a tunnel.
        server: Any = create_server(
            app,
            host="127.0.0.1",
            port=port,
            max_request_body_size=1 << 20,
            clear_untrusted_proxy_headers=False,
        )
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from error
    print(f"{label}: http://127.0.0.1:{server.effective_port}/", file=sys.stderr, flush=True)  # noqa: T201
    return server


def run_servers(shop: Shop, port: int, signed: tuple[int, str] | None, table: str | None) -> None:
    """Serve until interrupted. `signed` is the port and skill id of the Alexa endpoint."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever clients wait
    inbox = None
    if table:
        from skill.aws.table import TableJournal

        inbox = TableJournal(table)
    local = _listen(local_app(shop, inbox), port, "Simulator and console")
    if signed:
        from skill.web.signatures import public_roots
        from skill.web.signed import signed_app

        app = signed_app(Skill(shop.storage, shop.storage.journal, signed[1]), public_roots())
        threading.Thread(
            target=_listen(app, signed[0], "Signed Alexa endpoint").run, daemon=True
        ).start()
    if sys.stdout.isatty():
        address = f"http://127.0.0.1:{local.effective_port}/"
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    local.run()
