"""Puts the page, its routes and the guard together, and runs them."""

import contextlib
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
from ..matches import WatchedMatch
from ..thinking.engines import EnginePool
from .guard import Guard
from .routes import Api


def create_app(api: Api) -> ASGIApp:
    # Browsers refuse a module or a style sheet of any other type, and some systems' tables name another.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    routes = [Mount("/api", routes=api.routes()), Mount("/", StaticFiles(directory=ASSETS, html=True))]
    return Guard(Starlette(routes=routes, exception_handlers={RequestError: _refuse}))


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


def serve(
    listener: socket.socket, variant: str | None, match: WatchedMatch | None, announce: Callable[[], None]
) -> None:
    with contextlib.closing(EnginePool()) as engines:
        api = Api(engines, variant, match)
        _Server(create_app(api), announce, api.closing).run([listener])
