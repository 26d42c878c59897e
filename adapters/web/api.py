"""All that the page may ask of any host. A question names its game in full, so any may be asked again."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

from henka.engine import Board, Limits
from henka.engine.variant import DEFAULT_VARIANT, VARIANTS

from .answers import Job, Json, RequestError
from .board.diagram import draw_diagram
from .board.editing import judge_setup
from .board.obstacles import find_barrier, find_obstacle
from .board.positions import describe_position
from .board.variants import describe_variant
from .library.archive import pack, unpack
from .library.exchange import export, read_file, read_text
from .library.library import Library, describe_draft
from .library.sharing import read_shared, share
from .library.store import Store
from .questions import board_of, field, number, variant_of
from .thinking.book import book_moves
from .thinking.levels import GUEST_LEVEL, LEVELS, hurried
from .thinking.search import MOST_LINES, Run, analyse, choose_move, hint

_LONGEST_CLOCK = 10**10


class Api(ABC):
    """A host supplies the store and the engines: `henka play` its machine's, and the site the browser's."""

    def __init__(self, store: Store, run: Run) -> None:
        self._run = run
        library = Library(store)
        self.store_questions: dict[str, Callable[[Json], Json]] = {
            "library": library.listing,
            "kept": library.open,
            "keep": library.keep,
            "delete": library.delete,
            "restore": library.restore,
            "purge": library.purge,
            "takeover": library.take_over,
            "pack": lambda _: pack(store),
            "unpack": lambda asked: unpack(store, field(asked, "content", bytes)),
        }
        self._questions: dict[str, Callable[[Json], Json | Job]] = {
            **self.store_questions,
            "setup": lambda _: self.setup(),
            "position": lambda asked: describe_position(board_of(asked)),
            "obstacle": lambda asked: {"obstacle": _obstacle(asked)},
            "compose": judge_setup,
            "describe": describe_draft,
            "paste": lambda asked: read_text(field(asked, "text", str), variant_of(asked), _index(asked)),
            "file": lambda asked: read_file(field(asked, "content", bytes), variant_of(asked), _index(asked)),
            "export": export,
            "share": share,
            "shared": read_shared,
            "diagram": draw_diagram,
            "book": lambda asked: book_moves(board_of(asked)),
            "move": self._move,
            "hint": lambda asked: partial(hint, self._analyst(asked), board_of(asked)),
            "analysis": lambda asked: partial(
                analyse, self._analyst(asked), board_of(asked), number(asked, "lines", 1, MOST_LINES)
            ),
            "review": lambda asked: self._review(board_of(asked), asked),
        }

    def answer(self, name: str, asked: Json) -> Json | Job:
        """A long question is answered by a job, which reports as it goes. Both raise RequestError."""
        if name not in self._questions:
            raise RequestError("the page and the server are of different releases: reload the page", 404)
        return self._questions[name](asked)

    def setup(self) -> Json:
        return {
            "variants": [describe_variant(name) for name in VARIANTS],
            "defaultVariant": DEFAULT_VARIANT,
            "variant": None,
            "hasMatch": False,
            "levels": [level.name for level in LEVELS],
            "guest": None,
        }

    @abstractmethod
    def _review(self, game: Board, asked: Json) -> Job: ...

    @abstractmethod
    def _guest_player(self, asked: Json, usual: Limits) -> tuple[Run, Limits]:
        """Return the other engine that a game is against, and the limits of its move."""

    def _analyst(self, asked: Json) -> Run:
        return self._run

    def _move(self, asked: Json) -> Job:
        rank = number(asked, "level", 1, GUEST_LEVEL)
        level = LEVELS[min(rank, len(LEVELS)) - 1]
        usual = Limits(movetime=level.milliseconds)
        run, limits = self._guest_player(asked, usual) if rank == GUEST_LEVEL else (self._run, usual)
        if clock := field(asked, "clock", dict, {}):
            times = (number(clock, name, 0, _LONGEST_CLOCK) for name in ("left", "increment", "byoyomi"))
            limits = hurried(limits, *times)
        return partial(choose_move, run, board_of(asked), level, limits)


def _obstacle(asked: Json) -> str | None:
    board, place, target = board_of(asked), field(asked, "place", str), field(asked, "target", str, "")
    return find_barrier(board, place, target) if target else find_obstacle(board, place)


def _index(asked: Json) -> int | None:
    return field(asked, "index", int) if "index" in asked else None
