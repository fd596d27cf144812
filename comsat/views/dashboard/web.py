"""The dashboard's own process: a web server on loopback that answers only its own page."""

import contextlib
import os
import re
import signal
import socketserver
import sys
import threading
from email.message import Message
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

import msgspec

from comsat.errors import ComsatError
from comsat.models.model import Model, load_model
from comsat.views.dashboard.events import Pipe
from comsat.views.dashboard.games import Games
from comsat.views.pages.render import render_page
from comsat.views.story.page import SCRIPTS

USUAL_PORT = 21999
# Any port, since a tunnel may forward another to ours.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def serve(pipe: Pipe, port: int | None, model: str | None) -> None:
    """Answers with its URL or a ComsatError, and then takes events until the pipe closes."""
    for name in "SIGINT", "SIGBREAK":  # the terminal sends these to the server too, which then ends this process
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    try:
        site = open_site(port, load_model(model))
    except ComsatError as error:
        pipe.send(error)
        return
    threading.Thread(target=site.serve_forever, daemon=True).start()
    with contextlib.suppress(EOFError, OSError):
        pipe.send(f"http://127.0.0.1:{site.server_address[1]}/")
        while True:
            site.games.take(pipe.recv())


def open_site(port: int | None, model: Model) -> "_Site":
    """The same port each time, so that an open page finds a restarted server. A second server takes a free one."""
    if port is None:
        with contextlib.suppress(ComsatError):
            return _Site(USUAL_PORT, model)
    return _Site(port or 0, model)


class _Site(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # on Windows it would let two servers share the port

    def __init__(self, port: int, model: Model) -> None:
        self.model, self.games = model, Games()
        self.page = render_page("dashboard.html", [*SCRIPTS, "dashboard.js"], None, live=True).encode()
        try:
            super().__init__(("127.0.0.1", port), _Request)
        except OSError as error:
            raise ComsatError(
                f"the dashboard cannot listen on port {port}: {error.strerror}. --dashboard-port picks another"
            ) from error

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # a browser that goes away is no error
            super().handle_error(request, client_address)


class _Request(BaseHTTPRequestHandler):
    server: _Site
    timeout = 30

    def do_GET(self) -> None:
        site, path = self.server, self.path.partition("?")[0]
        if not _is_own(self.headers, path):
            self._answer(HTTPStatus.FORBIDDEN, "text/plain", b"The dashboard answers only its own page, on loopback.")
        elif path == "/":
            self._answer(HTTPStatus.OK, "text/html", site.page)
        elif path == "/games":
            self._answer(HTTPStatus.OK, "application/json", msgspec.json.encode(site.games.listing()))
        elif game := site.games.shown().get(path.removeprefix("/games/")):
            self._answer(HTTPStatus.OK, "application/json", game.page(site.model))
        else:
            self._answer(HTTPStatus.NOT_FOUND, "text/plain", b"No such game or page.")

    def log_message(self, format: str, *args: Any) -> None:
        """A page asks every second, which would drown the server's own lines."""

    def _answer(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        for name, value in (_HEADERS | {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


def _is_own(headers: Message, path: str) -> bool:
    """A name that was rebound to loopback shows in Host, and another site in Origin or Sec-Fetch-Site.

    Another site may link to the page, which gives it nothing to read.
    """
    host = headers.get("Host", "")
    linked = path == "/" and headers.get("Sec-Fetch-Dest") == "document"
    return (
        _OWN_HOST.fullmatch(host) is not None
        and headers.get("Origin") in (None, f"http://{host}")
        and (linked or headers.get("Sec-Fetch-Site") in (None, "none", "same-origin"))
    )
