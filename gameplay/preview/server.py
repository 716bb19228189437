"""Runs an HTTP server on a `Listener`, and rejects requests with any other Host header."""

import re
import threading
from collections.abc import Sequence

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gameplay.preview.listener import Listener

_DEFAULT_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def start_server(listener: Listener, routes: Sequence[BaseRoute]) -> threading.Thread:
    """Serve `routes` on a daemon thread, so that Ctrl-C never waits for a build."""
    config = uvicorn.Config(
        _with_host_check(Starlette(routes=routes), listener.host_names),
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
    )
    thread = threading.Thread(
        target=uvicorn.Server(config).run, args=[[listener.socket]], daemon=True
    )
    thread.start()
    return thread


def serve_until_interrupted(server: threading.Thread) -> None:
    while server.is_alive():
        server.join(0.5)  # on Windows, Ctrl-C cannot interrupt a join without a timeout


def _with_host_check(app: ASGIApp, host_names: Sequence[str]) -> ASGIApp:
    """Wrap `app` to return 403 for a Host outside `host_names`, and add security headers."""

    async def handle_request(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _DEFAULT_HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        # Any other host name indicates DNS rebinding.
        host = re.sub(r":\d+$", "", Headers(scope=scope).get("host", "").lower())
        handler = app if host in host_names else PlainTextResponse("Forbidden", 403)
        await handler(scope, receive, send_with_headers)

    return handle_request
