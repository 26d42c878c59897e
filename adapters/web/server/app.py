"""Puts the page, its routes and the guard together, and runs them."""

import mimetypes
import socket
import threading
from collections.abc import Callable

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ..answers import RequestError
from ..board.variants import ASSETS
from .api import ServerApi
from .guard import Guard, Keys
from .routes import routes


def create_app(api: ServerApi, keys: Keys) -> ASGIApp:
    # Browsers refuse a module or a style sheet of any other type, and some systems' tables name another.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    page = Mount("/", StaticFiles(directory=ASSETS, html=True))
    return Guard(Starlette(routes=[*routes(api), page], exception_handlers={RequestError: _refuse}), keys)


def _refuse(_: Request, error: Exception) -> Response:
    assert isinstance(error, RequestError)
    return JSONResponse({"error": str(error).encode(errors="replace").decode()}, error.status)


class _Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, announce: Callable[[], None], closing: threading.Event) -> None:
        super().__init__(uvicorn.Config(app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=3))
        self._announce = announce
        self._closing = closing

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._announce()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._closing.set()  # or the server would wait for every running search
        await super().shutdown(sockets)


def serve(listener: socket.socket, api: ServerApi, keys: Keys, announce: Callable[[], None]) -> None:
    _Server(create_app(api, keys), announce, api.closing).run([listener])
