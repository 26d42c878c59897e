"""A tablebase's values, and its build, which goes on while the page is closed or reloaded."""

import threading
from typing import TYPE_CHECKING

from henka.engine import Board
from henka.engine.errors import DamagedTablebaseError, TablebaseError
from henka.engine.variant import VARIANTS, Variant, get_variant

from ..answers import Json, RequestError
from ..board.moves import play_and_note

if TYPE_CHECKING:
    from henka.engine.games.more10.tablebase import Tablebase


class _ClosingError(Exception):
    """Abandons a build. The files that it has finished are kept."""


class TablebaseKeeper:
    def __init__(self, variant: Variant, closing: threading.Event) -> None:
        self._tablebase = variant.tablebase()
        self._closing = closing
        self._building = threading.Lock()
        self._progress = 0.0
        self._fault: str | None = None

    def values(self, board: Board) -> Json:
        """`moves` is null if the tablebase cannot answer, and `progress` unless it is being built."""
        state = {"progress": self._progress if self._building.locked() else None, "fault": self._fault, "moves": None}
        try:
            values = self._tablebase.move_values(board)
        except TablebaseError as error:
            return state | {"fault": str(error)} if isinstance(error, DamagedTablebaseError) else state
        moves = [
            play_and_note(board.copy(), move)
            | {"result": value.result, "plies": value.plies, "byRepetition": value.by_repetition}
            for move, value in values
        ]
        return state | {"moves": moves}

    def covering(self, board: Board) -> "Tablebase | None":
        """Return the tablebase if it can answer for this position, and so for all that follow."""
        try:
            self._tablebase.value(board)
        except TablebaseError:
            return None
        return self._tablebase

    def start_build(self) -> Json:
        if self._building.acquire(blocking=False):
            self._progress, self._fault = 0.0, None
            threading.Thread(target=self._build).start()
        return {}

    def _build(self) -> None:
        try:
            self._tablebase.build(progress=self._note_progress)
        except TablebaseError as error:
            self._fault = str(error)
        except _ClosingError:
            pass
        finally:
            self._building.release()

    def _note_progress(self, share: float) -> None:
        if self._closing.is_set():
            raise _ClosingError
        self._progress = share


class Tablebases(dict[str, TablebaseKeeper]):
    """By variant, for those that have one."""

    def __init__(self, closing: threading.Event) -> None:
        variants = [variant for variant in map(get_variant, VARIANTS) if variant.has_tablebase]
        super().__init__({variant.name: TablebaseKeeper(variant, closing) for variant in variants})

    def __missing__(self, variant: str) -> TablebaseKeeper:
        raise RequestError(f"{get_variant(variant).title} has no tablebase")
