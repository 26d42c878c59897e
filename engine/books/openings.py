"""Balanced openings: distinct, level, and the same for the same seed."""

import random
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..board import Board
from ..errors import InvalidPositionError
from ..text import quoted
from ..variant import get_variant
from .level_walk import LevelWalker, PositionTest

__all__: list[str] = []

MAX_PLIES = 200
DEFAULT_NODES = 16_000
# The openings of a length are running out when so many walks in a row give no new one.
_WALKS_PER_LENGTH = 3
_MOST_WALKS = 60
# Long walks fail slowly, so fewer are tried.
_MOST_PLIES_WALKED = 1200


class OpeningsError(ValueError):
    """The openings that were asked for cannot be found. The text is one line for the user."""


class Opening(NamedTuple):
    position: str
    """As USI spells it, at move 1, since engines disagree on where a limit on moves counts from."""
    moves: tuple[str, ...]
    """Those that lead to it from the start."""


class _Walk(NamedTuple):
    number: int
    attempt: int
    plies: int


class BalancedOpenings:
    """A series of openings. Each follows from the arguments, its number and the openings before it."""

    def __init__(
        self,
        variant: str,
        seed: int,
        plies: int | None = None,
        *,
        start: str = "startpos",
        is_open: PositionTest | None = None,
        may_lengthen: bool = True,
        nodes: int = DEFAULT_NODES,
        check: Callable[[], None] = lambda: None,
    ) -> None:
        """`is_open` is a tablebase's test, which replaces the search of `nodes`.

        Under `may_lengthen`, openings grow longer as those of `plies` run out.
        `check` is called before every short search, and may raise to abandon the draw.
        """
        self._variant = get_variant(variant)
        self._plies = self._variant.opening_plies if plies is None else plies
        if not 1 <= self._plies <= MAX_PLIES:
            raise OpeningsError(f"a balanced opening has from 1 to {MAX_PLIES} plies, not {self._plies}")
        self._seed, self._may_lengthen = seed, may_lengthen
        self._new_walker = partial(LevelWalker, Board(variant, start), nodes, is_open, check)
        self._thread = threading.local()
        self._seen: set[str] = set()
        self._latest_plies = self._plies
        self._begun: dict[_Walk, Future[Opening | None]] = {}

    def remember(self, position: str, plies: int) -> None:
        """Note an opening that was drawn earlier, so that the series goes on from it."""
        self._seen.add(position)
        self._latest_plies = plies

    def draw(self, number: int) -> Opening:
        """Return an opening unlike all before it, or raise OpeningsError within seconds."""
        walked = 0
        for attempt in count():
            walk = self._plan(number, attempt)
            walked += walk.plies
            if attempt == _MOST_WALKS or walked > _MOST_PLIES_WALKED:
                break
            begun = self._begun.pop(walk, None)
            opening = begun.result() if begun else self._walk(walk)
            if opening and opening.position not in self._seen:
                self.remember(opening.position, walk.plies)
                return opening
        found = f"only {len(self._seen):,} level openings" if self._seen else "no level opening"
        raise OpeningsError(f"found {found} of {self._plies} plies in {self._variant.title}")

    def draw_many(self, total: int, threads: int = 1) -> Generator[Opening, None, None]:
        """Yield the openings from number 1 on. Threads only work ahead, and change none of them."""
        pool = ThreadPoolExecutor(threads)
        try:
            # Alone, since threads that load the network at once each get their own, and a searcher forgets on a change.
            if total:
                yield self.draw(1)
            for number in range(2, total + 1):
                ahead = [self._plan(later, 0) for later in range(number, min(number + 4 * threads - 4, total + 1))]
                for stale in self._begun.keys() - ahead:
                    self._begun.pop(stale).cancel()
                self._begun |= {walk: pool.submit(self._walk, walk) for walk in ahead if walk not in self._begun}
                yield self.draw(number)
        finally:
            self._begun.clear()
            pool.shutdown(cancel_futures=True)

    def _plan(self, number: int, attempt: int) -> _Walk:
        plies = self._plies
        if self._may_lengthen:
            plies = max(plies, self._latest_plies - 1) + attempt // _WALKS_PER_LENGTH
        return _Walk(number, attempt, plies)

    def _walk(self, walk: _Walk) -> Opening | None:
        if not hasattr(self._thread, "walker"):
            self._thread.walker = self._new_walker()
        board = self._thread.walker.walk(random.Random(f"{self._seed}/{walk.number}/{walk.attempt}"), walk.plies)
        return opening_of(board) if board else None


def starting_board(variant: str, position: str) -> Board:
    """Set up an SFEN, a FEN or a handicap by its name. Raise OpeningsError unless a game can begin there."""
    handicaps = get_variant(variant).handicaps
    try:
        board = Board(variant, handicaps.get("-".join(position.lower().split()), position))
    except InvalidPositionError as error:
        if "/" in position:
            raise OpeningsError(str(error)) from None
        names = f"the handicaps are {', '.join(handicaps)}" if handicaps else f"{variant} has no handicaps"
        raise OpeningsError(f"{quoted(position)} is no SFEN, FEN or handicap; {names}") from None
    except ValueError as error:  # a move that follows the position
        raise OpeningsError(str(error)) from None
    if board.outcome() or board.can_declare():
        raise OpeningsError("the game is already decided")
    return board


def opening_of(board: Board) -> Opening:
    return Opening(get_variant(board.variant).at_move_one(board.sfen()), tuple(map(str, board.move_stack)))


def shipped_suite(variant: str) -> list[list[str]]:
    """Return the moves of each opening that comes with Henka."""
    path = Path(get_variant(variant).shipped_file("openings.txt"))
    return [line.removeprefix("startpos moves").split() for line in path.read_text(encoding="ascii").splitlines()]
