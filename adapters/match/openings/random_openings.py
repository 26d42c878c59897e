"""Random openings: balanced, distinct, and the same in every run of a match."""

import sys
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from henka.adapters.common.errors import CommandError
from henka.adapters.common.journal import Journal, read_entries
from henka.adapters.common.progress import write_lines
from henka.adapters.match.settings import OpeningSettings, Rules
from henka.engine import Board
from henka.engine.books.level_walk import PositionTest
from henka.engine.books.openings import MAX_PLIES, BalancedOpenings, OpeningsError
from henka.engine.errors import DamagedTablebaseError, TablebaseError
from henka.engine.variant import get_variant

from .book import Opening

PROBES_REMEMBERED = 20_000


def tablebase_test(variant: str, start: str | None = None) -> PositionTest | None:
    """Return the test for open positions, if this game has a table, it is built, and it leaves the start open."""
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

    return test if start is None or test(Board(variant, start)) else None


def vanished_tablebase(_board: Board) -> bool:
    """Stand in for a table that a match began with, since any other test would choose other openings."""
    raise CommandError("this match draws its openings from the MORE10 tablebase, which is gone; run `henka solve`")


class RandomOpenings:
    """Draws openings as they are needed. `check` is called often meanwhile, and may raise."""

    def __init__(
        self,
        settings: OpeningSettings,
        rules: Rules,
        seed: int,
        is_open: PositionTest | None,
        check: Callable[[], None],
    ) -> None:
        variant, plies = rules.variant, min(settings.random_plies(rules.variant), MAX_PLIES)
        self._start, self._gives_moves = settings.position or Board(variant).sfen(), rules.plays_random_openings
        self._series = None
        if plies:
            self._series = BalancedOpenings(variant, seed, plies, start=self._start, is_open=is_open, check=check)
        self._path: Path | None = None
        self._drawn = self._intact = 0
        self._upcoming: deque[Opening] = deque()
        self._unsaved: list[dict[str, Any]] = []

    def keep_in(self, path: Path, first: int) -> None:
        """Go on from the openings in a file, and note each new one there before it is played.

        `first` is the lowest number that will be asked for.
        """
        self._path = path
        for entry in read_entries(path):
            self._drawn += 1
            number, start, length = map(entry.content.get, ("opening", "start", "plies"))
            moves = entry.content.get("moves") if self._gives_moves else []
            if not (
                number == self._drawn and isinstance(start, str) and isinstance(length, int) and isinstance(moves, list)
            ):
                raise CommandError(f"{path}, line {entry.line}: expected opening {self._drawn}")
            if self._series:
                self._series.remember(start, min(length, MAX_PLIES))
            self._intact = entry.end
            if self._drawn >= first:
                self._upcoming.append(self._opening(start, moves))

    def get(self, number: int) -> Opening:
        """Return an opening. Numbers never go down, so earlier openings are forgotten."""
        if not self._series:
            return Opening(self._start)
        self.draw_up_to(number)
        while len(self._upcoming) > self._drawn - number + 1:
            self._upcoming.popleft()
        return self._upcoming[0]

    def draw_up_to(self, last: int) -> None:
        while self._series and self._drawn < last:
            try:
                opening = self._series.draw(self._drawn + 1)
            except OpeningsError as error:
                raise CommandError(str(error)) from None
            self._drawn += 1
            position, moves = opening
            self._upcoming.append(self._opening(position, moves))
            self._unsaved.append({"opening": self._drawn, "start": position, "plies": len(moves), "moves": moves})
        if self._path and self._unsaved:
            with Journal(self._path, self._intact) as journal:
                journal.append(*self._unsaved)
            self._intact = self._path.stat().st_size
            self._unsaved.clear()

    def _opening(self, position: str, moves: Sequence[str]) -> Opening:
        return Opening(self._start, tuple(moves)) if self._gives_moves else Opening(position)
