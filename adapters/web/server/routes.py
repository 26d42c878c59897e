"""What the page may ask. The server keeps no game: each request names its own in full."""

import json
import threading
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from henka.engine import VARIANTS, Board
from henka.engine.variant import DEFAULT_VARIANT

from ..answers import Json, RequestError
from ..board.moves import load_board, notes_of_game
from ..board.pasting import read_pasted
from ..board.positions import describe_position
from ..board.variants import describe_variant
from ..matches import WatchedMatch
from ..thinking.engines import EnginePool
from ..thinking.levels import HINT, LEVELS, Level
from ..thinking.search import MOST_LINES, analyse, choose_move
from ..thinking.tablebase import TablebaseKeeper
from .streaming import Job, stream

Endpoint = Callable[[Request], Awaitable[Response]]


class Api:
    def __init__(self, engines: EnginePool, variant: str | None, match: WatchedMatch | None) -> None:
        self.closing = threading.Event()
        self._engines = engines
        self._variant = variant
        self._match = match
        self._table = TablebaseKeeper(self.closing)

    def routes(self) -> list[Route]:
        questions: dict[str, Callable[[Json], Json]] = {
            "setup": self._setup,
            "position": lambda asked: describe_position(_board(asked)),
            "notes": lambda asked: {"notes": notes_of_game(_board(asked))},
            "paste": lambda asked: read_pasted(_field(asked, "text", str), _variant(asked)),
            "values": lambda asked: self._table.values(_board(asked)),
            "build": lambda _: self._table.start_build(),
            "match": lambda _: self._watched().overview(),
            "games": self._games,
            "game": lambda asked: self._watched().game(_field(asked, "game", int)),
        }
        searches: dict[str, Callable[[Json], Job]] = {
            "move": lambda asked: self._move(asked, LEVELS[_number(asked, "level", len(LEVELS)) - 1]),
            "hint": lambda asked: self._move(asked, HINT),
            "analysis": self._analysis,
        }
        endpoints = {name: _answering(answer) for name, answer in questions.items()}
        endpoints |= {name: self._streaming(prepare) for name, prepare in searches.items()}
        return [Route(f"/{name}", endpoint, methods=["POST"]) for name, endpoint in endpoints.items()]

    def _setup(self, _: Json) -> Json:
        return {
            "variants": [describe_variant(name) for name in VARIANTS],
            "defaultVariant": DEFAULT_VARIANT,
            "variant": self._variant,
            "hasMatch": bool(self._match),
            "levels": [level.name for level in LEVELS],
        }

    def _watched(self) -> WatchedMatch:
        if self._match is None:
            raise RequestError("no match is open: start `henka play DIR` with a match folder", 404)
        return self._match

    def _games(self, asked: Json) -> Json:
        result, reason = _field(asked, "result", str), _field(asked, "reason", str)
        return self._watched().games(result, reason, _field(asked, "page", int))

    def _move(self, asked: Json, level: Level) -> Job:
        board = _board(asked)
        return lambda emit, is_unwanted: emit(choose_move(self._engines, board, level, is_unwanted))

    def _analysis(self, asked: Json) -> Job:
        board, lines = _board(asked), _number(asked, "lines", MOST_LINES)
        return lambda emit, is_unwanted: analyse(self._engines, board, lines, emit, is_unwanted)

    def _streaming(self, prepare: Callable[[Json], Job]) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            job = await run_in_threadpool(prepare, await _read(request))
            return stream(request, job, self.closing)

        return endpoint


def _answering(answer: Callable[[Json], Json]) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        answered = await run_in_threadpool(answer, await _read(request))
        # In ASCII, since a match's files may hold text that is not valid Unicode.
        return Response(json.dumps(answered), media_type="application/json")

    return endpoint


async def _read(request: Request) -> Json:
    try:
        asked = json.loads(await request.body())
    except (ValueError, RecursionError, ClientDisconnect):
        asked = None
    if not isinstance(asked, dict):
        raise RequestError("the request is not a JSON object")
    return asked


def _field(asked: Json, name: str, kind: type) -> Any:  # noqa: ANN401
    if type(asked.get(name)) is not kind:
        raise RequestError(f"the request's {name} is missing or of the wrong type")
    return asked[name]


def _number(asked: Json, name: str, most: int) -> int:
    number: int = _field(asked, name, int)
    if not 1 <= number <= most:
        raise RequestError(f"the request's {name} is not from 1 to {most}")
    return number


def _variant(asked: Json) -> str:
    variant: str = _field(asked, "variant", str)
    if variant not in VARIANTS:
        raise RequestError(f"unknown game: choose from {', '.join(VARIANTS)}")
    return variant


def _board(asked: Json) -> Board:
    return load_board(_variant(asked), _field(asked, "start", str), _field(asked, "moves", list))
