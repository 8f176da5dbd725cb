"""One shared server over Streamable HTTP: loopback only, behind a bearer token."""

import hmac
import socket

import uvicorn
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from palace.errors import PalaceError
from palace.server.app import Server
from palace.server.token import bearer_token, token_path

HOST = "127.0.0.1"


def _guarded(app: ASGIApp, token: str) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        given = dict(scope.get("headers", ())).get(b"authorization", b"")
        if scope["type"] == "lifespan" or hmac.compare_digest(given, f"Bearer {token}".encode()):
            await app(scope, receive, send)
        else:
            message = "Send the bearer token; `palace headers` prints it."
            await PlainTextResponse(message, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    return guard


def serve(server: Server, port: int) -> None:
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise PalaceError(f"Cannot listen on {HOST}:{port} ({error}). Choose another --port.") from error
    # For a loopback host, the SDK itself refuses a foreign Host or Origin.
    app = _guarded(server.streamable_http_app(host=HOST), bearer_token())
    print(f"Serving http://{HOST}:{listener.getsockname()[1]}/mcp with the token in {token_path()}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
