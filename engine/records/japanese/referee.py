"""Plays a Japanese record's moves. An illegal one is held back until it is clear whether the game ended by it."""

from typing import NamedTuple

from ...errors import IllegalMoveError
from ...text import quoted
from ..builder import Builder
from ..errors import RecordError
from ..movement import SHOGI, common_foul
from ..record import WINS, Ply
from .notation import Wording, resolve


class _Foul(NamedTuple):
    error: RecordError
    is_common: bool


class Referee(Builder):
    def __init__(self, start: str, wanted_plies: int | None, first_target: str = "") -> None:
        """`first_target` is where the move before the first position went, if the record tells."""
        super().__init__(SHOGI, start, wanted_plies)
        self._first_target = first_target
        self._targets: list[str] = []
        self._foul: _Foul | None = None

    def attempt(self, wording: Wording, line: int) -> None:
        if self._foul:
            raise self._foul.error
        self.expect_move()
        previous_target = self._targets[-1] if self._targets else self._first_target
        try:
            ply: Ply | None = self.play(resolve(self.board, wording, previous_target, hastily=True))
        except IllegalMoveError:
            ply = self._attempt_with_care(wording, previous_target, line)
        if ply:
            self._targets.append(ply.move[2:4])

    def _attempt_with_care(self, wording: Wording, previous_target: str, line: int) -> Ply | None:
        move = ""
        try:
            return self.play(move := resolve(self.board, wording, previous_target))
        except IllegalMoveError as error:
            rule = move and common_foul(self.board, move)
            cause = f"illegal move {quoted(wording.text)}: {rule}" if rule else str(error)
            self._foul = _Foul(RecordError(f"move {self.length + 1}: {cause}", line), bool(rule))
            self.latest = self.line.ending
            self.comment(cause)
            return None

    def branch_back(self, length: int) -> None:
        super().branch_back(length)
        del self._targets[length:]

    def close_line(self) -> None:
        if self._foul:
            if not self._foul.is_common and self.line.ending.reason != "illegal-move":
                raise self._foul.error
            self.end(WINS[self.board.turn.opponent], "illegal-move")
            self._foul = None
        super().close_line()
