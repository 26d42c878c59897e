"""The MORE10 tablebase as its users see it."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from henka.engine.board import Board
from henka.engine.moves import Move
from henka.engine.system import usable_cores

from .core.constants import OPEN_ENTRY, REPETITION_RANK, UNREADABLE_ENTRY
from .folder import TablebaseFolder
from .materials import EVERYTHING, Material, material_of
from .values import Value, appraise


class Totals(NamedTuple):
    """Numbers of positions, by their result for the side to move. Mirror images count apart."""

    wins: int
    losses: int
    without_moves: int
    open: int
    wins_by_repetition: int
    losses_by_repetition: int
    longest_win: int


class Tablebase:
    """A folder of table files, which may be empty. Only `build` writes to it. Any thread may call any method.

    A question is answered by the newest version that has the files for it.
    It raises MissingTablebaseError or DamagedTablebaseError if a file that it needs is not fit to answer.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._files = TablebaseFolder(folder)

    @property
    def folder(self) -> Path:
        """Raise TablebaseError if none was named and the user has no cache."""
        return self._files.path

    def check(self) -> None:
        """Raise TablebaseError unless every file is there and sound."""
        classes = EVERYTHING.classes_needed()
        self._files.check(classes, self._files.open(classes).version)

    def build(
        self,
        board: Board | None = None,
        *,
        progress: Callable[[float], None] = lambda _: None,
        notify: Callable[[str], None] = lambda _: None,
        threads: int | None = None,
    ) -> int:
        """Check every file, or those that `board` needs, and build the missing or damaged. Return how many.

        `progress` gets the share of the work that is done, from 0 to 1, and may raise to abandon the build.
        `notify` gets a line for each damaged file and for a wait. Raise TablebaseError if the folder cannot be written.
        """
        from .building import Build

        goal = EVERYTHING if board is None else material_of(board)
        return Build(self._files, threads or usable_cores(), progress, notify).run(goal)

    def value(self, board: Board) -> Value:
        """Return a position's value. A win or loss that the game's history may have spoiled is open."""
        return self._appraise(board)[0]

    def move_values(self, board: Board) -> list[tuple[Move, Value]]:
        """Return each move with its value for the side that makes it, best first."""
        return self._appraise(board)[1]

    def is_open(self, board: Board) -> bool:
        """Tell whether only the repetition rule can decide a position. Its history does not count."""
        material = material_of(board)
        if not all(material):
            return False
        files = self._files.open([material])
        entry = files.reader.entry(board._game)
        if entry == UNREADABLE_ENTRY:
            files.raise_if_damaged()
        return entry >= REPETITION_RANK

    def totals(self, material: Material | None = None) -> Totals:
        """Count the positions of one class, or of all."""
        classes = EVERYTHING.classes_needed() if material is None else [material]
        version = self._files.open(classes).version
        histograms = [self._files.load([each], version).histogram(*each) for each in classes]
        counts = [sum(column) for column in zip(*histograms, strict=True)]
        return Totals(
            wins=sum(counts[1:REPETITION_RANK:2]),
            losses=sum(counts[0:REPETITION_RANK:2]),
            without_moves=counts[0],
            open=sum(counts[REPETITION_RANK:]),
            wins_by_repetition=sum(counts[REPETITION_RANK + 1 : OPEN_ENTRY : 2]),
            losses_by_repetition=sum(counts[REPETITION_RANK:OPEN_ENTRY:2]),
            longest_win=max((plies for plies in range(1, REPETITION_RANK, 2) if counts[plies]), default=0),
        )

    def _appraise(self, board: Board) -> tuple[Value, list[tuple[Move, Value]]]:
        return appraise(board, self._files.open(material_of(board).classes_needed()))
