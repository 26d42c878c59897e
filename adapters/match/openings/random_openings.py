"""Random openings: distinct, undecided, and the same in every run of a match."""

import random
import sys
from collections import deque
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from henka.adapters.common.errors import CommandError
from henka.adapters.common.journal import Journal, read_entries
from henka.adapters.common.progress import write_lines
from henka.engine import Board, Limits, Searcher
from henka.engine.errors import DamagedTablebaseError, TablebaseError
from henka.engine.variant import get_variant

from .book import Opening

# The openings of a length are running out when so many tries fail, or so many find positions already drawn.
TRIES_PER_LENGTH = 16
REPEATS_PER_LENGTH = 2
LEVEL_CENTIPAWNS = 200
PROBES_REMEMBERED = 20_000

PositionTest = Callable[[Board], bool]


def tablebase_test(variant: str) -> PositionTest | None:
    """Return the test for open positions, if this game has a table and it is built."""
    game = get_variant(variant)
    if not game.has_tablebase:
        return None
    try:
        is_open = game.open_position_test()
    except TablebaseError as error:
        if isinstance(error, DamagedTablebaseError):
            write_lines(sys.stderr, [f"{error}; `henka solve` rebuilds it"])
        return None

    known: dict[int, bool] = {}  # every walk begins among the same few positions

    def test(board: Board) -> bool:
        if board.key not in known:
            if len(known) >= PROBES_REMEMBERED:
                known.clear()
            try:
                known[board.key] = is_open(board)
            except TablebaseError as error:
                raise CommandError(str(error)) from None
        return known[board.key]

    return test


def vanished_tablebase(_board: Board) -> bool:
    """Stand in for a table that a match began with, since any other test would choose other openings."""
    raise CommandError("this match draws its openings from the MORE10 table, which is gone; run `henka solve`")


class RandomOpenings:
    """Draws openings as they are needed, and notes each in `path` before it is played."""

    def __init__(
        self, variant: str, seed: int, plies: int, is_open: PositionTest | None, path: Path | None, first: int = 1
    ) -> None:
        """`first` is the lowest number that will be asked for."""
        self._variant, self._seed, self._plies, self._is_open, self._path = variant, seed, plies, is_open, path
        self._seen: set[int] = set()
        self._drawn = self._intact = 0
        self._length = plies  # of the latest opening
        self._upcoming: deque[str] = deque()
        for entry in read_entries(path) if path else ():
            self._drawn += 1
            number, start, length = map(entry.content.get, ("opening", "start", "plies"))
            if number != self._drawn or not isinstance(start, str) or not isinstance(length, int):
                raise CommandError(f"{path}, line {entry.line}: expected opening {self._drawn}")
            self._seen.add(hash(start))
            self._intact, self._length = entry.end, length
            if self._drawn >= first:
                self._upcoming.append(start)

    def get(self, number: int) -> Opening:
        """Return an opening. Numbers never go down, so earlier openings are forgotten."""
        if not self._plies:
            return Opening(Board(self._variant).sfen())
        self.draw_up_to(number)
        while len(self._upcoming) > self._drawn - number + 1:
            self._upcoming.popleft()
        return Opening(self._upcoming[0])

    def draw_up_to(self, last: int) -> None:
        if last <= self._drawn or not self._plies:
            return
        drawn = [self._draw(number) for number in range(self._drawn + 1, last + 1)]
        if self._path:
            with Journal(self._path, self._intact) as journal:
                journal.append(*drawn)
            self._intact = self._path.stat().st_size
        self._upcoming.extend(entry["start"] for entry in drawn)
        self._drawn = last

    def _draw(self, number: int) -> dict[str, Any]:
        generator = random.Random(f"{self._seed}/{number}")
        shortest = max(self._plies, self._length - 1)
        repeats = 0
        for tries in count():
            self._length = shortest + max(tries // TRIES_PER_LENGTH, repeats // REPEATS_PER_LENGTH)
            board = self._wander(generator, self._length)
            if board is None:
                continue
            # With the move number 1, since engines disagree on where a limit on moves counts from.
            start = get_variant(self._variant).at_move_one(board.sfen())
            if hash(start) in self._seen:
                repeats += 1
            elif self._is_open or _is_level(Board(self._variant, start)):
                break
        self._seen.add(hash(start))
        return {"opening": number, "start": start, "plies": self._length}

    def _wander(self, generator: random.Random, plies: int) -> Board | None:
        """Play random moves that leave the game going, and with a table open. Return None at a dead end."""
        board = Board(self._variant)
        for _ in range(plies):
            # Sorted, so that no change to the move generator changes the openings.
            moves = sorted(board.legal_moves, key=lambda move: move.usi())
            while moves:
                board.push(moves.pop(int(generator.random() * len(moves))))
                if (self._is_open is None or self._is_open(board)) and not board.outcome():
                    break
                board.pop()
            else:
                return None
        return board


def _is_level(board: Board) -> bool:
    searcher = Searcher(hash_megabytes=1)
    searcher.use_network = False  # or every new network would change what a seed draws
    variant = get_variant(board.variant)
    score = searcher.search(board, Limits(depth=variant.opening_depth, nodes=variant.opening_nodes)).score
    return score.mate is None and abs(score.cp or 0) <= LEVEL_CENTIPAWNS
