"""All that the page may ask, apart from any transport. A question names its game in full, so any may be asked again."""

import threading
from collections.abc import Callable
from functools import partial

from henka.engine import Limits
from henka.engine.variant import DEFAULT_VARIANT, VARIANTS, get_variant

from .answers import Job, Json, RequestError
from .board.diagram import draw_diagram
from .board.editing import judge_setup
from .board.obstacles import find_barrier, find_obstacle
from .board.positions import describe_position
from .board.variants import describe_variant
from .library.exchange import export, read_file, read_text
from .library.library import Library, describe_draft
from .library.sharing import read_shared, share
from .library.store import Store
from .matches import WatchedMatch
from .questions import board_of, field, number, variant_of
from .thinking.book import book_moves
from .thinking.engines import EnginePool, Henka
from .thinking.guest import Guest
from .thinking.levels import GUEST_LEVEL, LEVELS, hurried
from .thinking.review import Reviews
from .thinking.search import MOST_LINES, Run, analyse, choose_move, hint
from .thinking.tablebase import Tablebases

_LONGEST_CLOCK = 10**10


class Api:
    def __init__(
        self, engines: EnginePool[Henka], guest: Guest | None, variant: str | None, match: WatchedMatch | None
    ) -> None:
        self.closing = threading.Event()
        self._engines = engines
        self._guest = guest
        self._variant = variant
        self._match = match
        self._library = Library(Store())
        self._tablebases = Tablebases(self.closing)
        self._reviews = Reviews(self._tablebases)
        self._questions: dict[str, Callable[[Json], Json | Job]] = {
            "setup": self._setup,
            "position": lambda asked: describe_position(board_of(asked)),
            "obstacle": lambda asked: {"obstacle": _obstacle(asked)},
            "compose": judge_setup,
            "library": self._library.listing,
            "kept": self._library.open,
            "keep": self._library.keep,
            "delete": self._library.delete,
            "restore": self._library.restore,
            "purge": self._library.purge,
            "takeover": self._library.take_over,
            "describe": describe_draft,
            "paste": lambda asked: read_text(field(asked, "text", str), variant_of(asked), _index(asked)),
            "file": lambda asked: read_file(field(asked, "content", bytes), variant_of(asked), _index(asked)),
            "export": export,
            "share": share,
            "shared": read_shared,
            "diagram": draw_diagram,
            "book": lambda asked: book_moves(board_of(asked)),
            "values": lambda asked: self._tablebases[variant_of(asked)].values(board_of(asked)),
            "build": lambda asked: self._tablebases[variant_of(asked)].start_build(),
            "match": lambda _: self._watched().overview(),
            "games": self._games,
            "game": lambda asked: self._watched().game(field(asked, "game", int)),
            "move": self._move,
            "hint": lambda asked: partial(hint, self._analyst(asked), board_of(asked)),
            "analysis": lambda asked: partial(
                analyse, self._analyst(asked), board_of(asked), number(asked, "lines", 1, MOST_LINES)
            ),
            "review": lambda asked: partial(self._reviews.run, board_of(asked), self._chosen_guest(asked)),
        }

    def answer(self, name: str, asked: Json) -> Json | Job:
        """A long question is answered by a job, which reports as it goes. Both raise RequestError."""
        if name not in self._questions:
            raise RequestError("the page and the server are of different releases: reload the page", 404)
        return self._questions[name](asked)

    def _setup(self, _: Json) -> Json:
        guest = self._guest
        return {
            "variants": [describe_variant(name) for name in VARIANTS],
            "defaultVariant": DEFAULT_VARIANT,
            "variant": self._variant,
            "hasMatch": bool(self._match),
            "levels": [level.name for level in LEVELS],
            "guest": guest and {"name": guest.name, "variants": guest.variants},
        }

    def _watched(self) -> WatchedMatch:
        if self._match is None:
            raise RequestError("no match is open: start `henka play DIR` with a match folder", 404)
        return self._match

    def _games(self, asked: Json) -> Json:
        result, reason = field(asked, "result", str), field(asked, "reason", str)
        return self._watched().games(result, reason, field(asked, "page", int))

    def _guest_for(self, asked: Json) -> Guest:
        variant = get_variant(variant_of(asked))
        if not self._guest:
            raise RequestError("the other engine is not here: start `henka play` with --engine", 404)
        if variant.name not in self._guest.variants:
            raise RequestError(f"{self._guest.name} does not play {variant.title}")
        return self._guest

    def _chosen_guest(self, asked: Json) -> Guest | None:
        return self._guest_for(asked) if field(asked, "guest", bool, False) else None

    def _analyst(self, asked: Json) -> Run:
        guest = self._chosen_guest(asked)
        return guest.engines.run if guest else self._engines.run

    def _move(self, asked: Json) -> Job:
        rank = number(asked, "level", 1, GUEST_LEVEL)
        level, run = LEVELS[min(rank, len(LEVELS)) - 1], self._engines.run
        limits = Limits(movetime=level.milliseconds)
        if rank == GUEST_LEVEL:
            guest = self._guest_for(asked)
            if (player := field(asked, "player", str)) != guest.name:  # or the record would name the wrong player
                raise RequestError(f"this game is against {player}, but --engine is {guest.name}; its name= sets that")
            run, limits = guest.engines.run, limits if guest.limits == Limits() else guest.limits
        if clock := field(asked, "clock", dict, {}):
            times = (number(clock, name, 0, _LONGEST_CLOCK) for name in ("left", "increment", "byoyomi"))
            limits = hurried(limits, *times)
        return partial(choose_move, run, board_of(asked), level, limits)


def _obstacle(asked: Json) -> str | None:
    board, place, target = board_of(asked), field(asked, "place", str), field(asked, "target", str, "")
    return find_barrier(board, place, target) if target else find_obstacle(board, place)


def _index(asked: Json) -> int | None:
    return field(asked, "index", int) if "index" in asked else None
