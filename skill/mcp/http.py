"""Serves the tools by streamable HTTP: to this machine, or to whoever has the token."""

import hmac
import socket
import sys

import uvicorn
from mcp.server import MCPServer
from mcp.server.transport_security import TransportSecuritySettings
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from skill.errors import InputError

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_PROXY_HEADERS = (b"forwarded", b"x-forwarded-for", b"x-forwarded-host")
_REQUEST_BYTES = 256_000
_SHORTEST_TOKEN = 16


def http_app(server: MCPServer, host: str, token: str) -> ASGIApp:
    """Make the app. With no token, it refuses other names for this machine, and tunnels."""
    if (token or host not in _LOOPBACK) and len(token) < _SHORTEST_TOKEN:
        raise InputError(
            f"to serve on {host}, set SHELFTALK_MCP_TOKEN to {_SHORTEST_TOKEN} characters or more"
        )
    checks = TransportSecuritySettings(
        allowed_hosts=["127.0.0.1:*", "localhost:*", "[::1]:*"], validate_host=not token
    )
    app = server.streamable_http_app(
        json_response=True,
        stateless_http=True,
        max_request_body_size=_REQUEST_BYTES,
        transport_security=checks,
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope.get("headers", ()))
        is_allowed = (
            hmac.compare_digest(headers.get(b"authorization", b""), f"Bearer {token}".encode())
            if token
            else headers.keys().isdisjoint(_PROXY_HEADERS)
        )
        refusal = PlainTextResponse("this needs a token", 401, {"WWW-Authenticate": "Bearer"})
        await (app if is_allowed or scope["type"] == "lifespan" else refusal)(scope, receive, send)

    return guarded


def serve_http(server: MCPServer, host: str, port: int, token: str) -> None:
    """Serve until interrupted."""
    app, family = http_app(server, host, token), socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = f"[{host}]" if ":" in host else host
    sys.stderr.write(f"MCP: http://{name}:{listener.getsockname()[1]}/mcp\n")
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
