"""All that the page may ask, apart from any transport. A question names its game in full, so any may be asked again."""

import threading
from collections.abc import Callable
from functools import partial

from henka.engine.variant import DEFAULT_VARIANT, VARIANTS

from .answers import Job, Json, RequestError
from .board.editing import judge_setup
from .board.obstacles import find_obstacle
from .board.positions import describe_position
from .board.variants import describe_variant
from .library.exchange import export, read_file, read_text
from .library.library import Library, describe_draft
from .library.store import Store
from .matches import WatchedMatch
from .questions import board_of, field, number, variant_of
from .thinking.engines import EnginePool
from .thinking.levels import HINT, LEVELS
from .thinking.review import Reviews
from .thinking.search import MOST_LINES, analyse, choose_move
from .thinking.tablebase import Tablebases

_LONGEST_CLOCK = 10**10


class Api:
    def __init__(self, engines: EnginePool, variant: str | None, match: WatchedMatch | None) -> None:
        self.closing = threading.Event()
        self._engines = engines
        self._variant = variant
        self._match = match
        self._library = Library(Store())
        self._tablebases = Tablebases(self.closing)
        self._reviews = Reviews(self._tablebases)
        self._questions: dict[str, Callable[[Json], Json | Job]] = {
            "setup": self._setup,
            "position": lambda asked: describe_position(board_of(asked)),
            "obstacle": lambda asked: {"obstacle": find_obstacle(board_of(asked), field(asked, "place", str))},
            "compose": judge_setup,
            "library": self._library.listing,
            "kept": self._library.open,
            "keep": self._library.keep,
            "delete": self._library.delete,
            "takeover": self._library.take_over,
            "describe": describe_draft,
            "paste": lambda asked: read_text(field(asked, "text", str), variant_of(asked), _index(asked)),
            "file": lambda asked: read_file(field(asked, "content", bytes), variant_of(asked), _index(asked)),
            "export": export,
            "values": lambda asked: self._tablebases[variant_of(asked)].values(board_of(asked)),
            "build": lambda asked: self._tablebases[variant_of(asked)].start_build(),
            "match": lambda _: self._watched().overview(),
            "games": self._games,
            "game": lambda asked: self._watched().game(field(asked, "game", int)),
            "move": self._move,
            "hint": lambda asked: partial(choose_move, self._engines, board_of(asked), HINT),
            "analysis": lambda asked: partial(
                analyse, self._engines, board_of(asked), number(asked, "lines", 1, MOST_LINES)
            ),
            "review": lambda asked: partial(self._reviews.run, board_of(asked)),
        }

    def answer(self, name: str, asked: Json) -> Json | Job:
        """A long question is answered by a job, which reports as it goes. Both raise RequestError."""
        if name not in self._questions:
            raise RequestError("the page and the server are of different releases: reload the page", 404)
        return self._questions[name](asked)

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
        result, reason = field(asked, "result", str), field(asked, "reason", str)
        return self._watched().games(result, reason, field(asked, "page", int))

    def _move(self, asked: Json) -> Job:
        level = LEVELS[number(asked, "level", 1, len(LEVELS)) - 1]
        if clock := field(asked, "clock", dict, {}):
            level = level.hurried(
                *(number(clock, name, 0, _LONGEST_CLOCK) for name in ("left", "increment", "byoyomi"))
            )
        return partial(choose_move, self._engines, board_of(asked), level)


def _index(asked: Json) -> int | None:
    return field(asked, "index", int) if "index" in asked else None
