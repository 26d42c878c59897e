"""Lets in only the page itself, on this machine, at the address that has the secret."""

import re
from secrets import compare_digest
from typing import NamedTuple

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import FileResponse, JSONResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..board.variants import ASSETS
from ..library.archive import LARGEST_ARCHIVE

LARGEST_REQUEST = 1 << 20
# Any port will do, so that an SSH tunnel works.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # an upgrade must not leave old modules beside new ones
}
_FILES_OF_THE_DOOR = ("/door.js", "/common/storage.js", "/styles/page.css", "/icon.svg")


class Keys(NamedTuple):
    """Either is the first part of an address."""

    secret: str
    ticket: str
    """Leads to the secret, once."""


class Guard:
    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app = app
        self._keys = keys
        self._is_ticket_used = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        largest = LARGEST_ARCHIVE if scope["path"].endswith("/api/unpack") else LARGEST_REQUEST
        refusal = _refusal(Headers(scope=scope), largest)
        app = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._admit(scope)
        await app(scope, receive, send_with_headers)

    def _admit(self, scope: Scope) -> ASGIApp:
        path, secret = scope["path"], self._keys.secret
        key, slash, rest = path[1:].partition("/")
        is_secret, is_ticket = (compare_digest(key.encode(errors="replace"), each.encode()) for each in self._keys)
        if is_secret and slash:
            scope["path"] = f"/{rest}"
            return self._app
        if is_secret or (is_ticket and not self._is_ticket_used):
            self._is_ticket_used |= is_ticket
            return RedirectResponse(f"/{secret}/", 303)
        if path in _FILES_OF_THE_DOOR:
            return self._app
        if scope["method"] == "GET":
            return FileResponse(ASSETS / "door.html", 403)
        return JSONResponse({"error": "this address lacks the secret: open the one that `henka play` printed"}, 403)


def _refusal(headers: Headers, largest: int) -> tuple[int, str] | None:
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host):
        return 403, "this server answers only to 127.0.0.1 and localhost"
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return 403, "this server answers only its own page"
    # The HTTP server holds a body to its declared length, so that is all there is to check.
    if "transfer-encoding" in headers:
        return 411, "a request must declare its length"
    if int(headers.get("content-length", 0)) > largest:
        return 413, f"the text is longer than {largest >> 20} MB"
    return None
