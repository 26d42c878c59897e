"""A tablebase's values, and its build, which goes on while the page is closed or reloaded."""

import threading

from henka.engine import Board
from henka.engine.errors import DamagedTablebaseError, TablebaseError
from henka.engine.games.more10.tablebase import Tablebase, Value
from henka.engine.variant import get_variant

from ..answers import Json, RequestError
from ..board.moves import play_and_note


class _ClosingError(Exception):
    """Abandons a build. The files that it has finished are kept."""


class TablebaseKeeper:
    def __init__(self, closing: threading.Event) -> None:
        self._closing = closing
        self._table = Tablebase()
        self._building = threading.Lock()
        self._progress = 0.0
        self._fault: str | None = None

    def values(self, board: Board) -> Json:
        """`moves` is null if the table cannot answer, and `progress` unless it is being built."""
        if not (variant := get_variant(board.variant)).has_tablebase:
            raise RequestError(f"{variant.title} has no tablebase")
        state = {"progress": self._progress if self._building.locked() else None, "fault": self._fault, "moves": None}
        try:
            values = self._table.move_values(board)
        except TablebaseError as error:
            return state | {"fault": str(error)} if isinstance(error, DamagedTablebaseError) else state
        return state | {"moves": [play_and_note(board.copy(), move) | _describe(value) for move, value in values]}

    def start_build(self) -> Json:
        if self._building.acquire(blocking=False):
            self._progress, self._fault = 0.0, None
            threading.Thread(target=self._build).start()
        return {}

    def _build(self) -> None:
        try:
            self._table.build(progress=self._note_progress)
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


def _describe(value: Value) -> Json:
    return {"result": value.result, "plies": value.plies, "byRepetition": value.by_repetition}
