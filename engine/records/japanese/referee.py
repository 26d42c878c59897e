"""Plays a Japanese record's moves. An illegal one is held back until it is clear whether the game ended by it."""

from typing import NamedTuple

from ...board import Board
from ...core import RunReader, TextCursor
from ...errors import IllegalMoveError
from ...text import quoted
from ..builder import MAX_MOVES, Builder
from ..errors import RecordError
from ..movement import SHOGI, common_foul
from ..record import WINS, add_run
from .closing import read_note
from .endings import ending_in_comment
from .notation import Wording, resolve


class _Foul(NamedTuple):
    error: RecordError
    is_common: bool


class Referee(Builder):
    def __init__(self, start: str, wanted_plies: int | None, first_target: str = "") -> None:
        """`first_target` is where the move before the first position went, if the record tells."""
        super().__init__(SHOGI, start, wanted_plies)
        self._first_target = first_target
        self._foul: _Foul | None = None

    @property
    def holds_a_foul(self) -> bool:
        return self._foul is not None

    def play_run(self, reader: RunReader, text: TextCursor, start: int, first_number: int | None) -> int:
        """Play the plain and legal moves from a line on, and return where they end. The rest is left to `attempt`."""
        if not isinstance(self.board, Board) or self._foul:
            return start
        room = MAX_MOVES - self.size
        if self._wanted_plies is not None:
            room = min(room, self._wanted_plies - len(self.record.plies))
        number = -1 if first_number is None else first_number + self.length
        end, moves, times, comments = reader.read(self.board._game, text, start, room, number)
        if moves:
            self.latest = add_run(self.line, moves, times, comments)
            self.length += len(moves)
            self.size += len(moves)
        return int(end)

    def attempt(self, wording: Wording, line: int) -> None:
        if self._foul:
            raise self._foul.error
        self.expect_move()
        previous_target = "" if wording.target else self.last_move()[2:4] or self._first_target
        try:
            self.play(resolve(self.board, wording, previous_target, hastily=True))
        except IllegalMoveError:
            self._attempt_with_care(wording, previous_target, line)

    def _attempt_with_care(self, wording: Wording, previous_target: str, line: int) -> None:
        move = ""
        try:
            self.play(move := resolve(self.board, wording, previous_target))
        except IllegalMoveError as error:
            rule = move and common_foul(self.board, move)
            cause = f"illegal move {quoted(wording.text)}: {rule}" if rule else str(error)
            self._foul = _Foul(RecordError(f"move {self.length + 1}: {cause}", line), bool(rule))
            self.latest = self.line.ending
            self.comment(cause)

    def close_line(self) -> None:
        _, remarks = self._comments.get(id(self.latest), (None, []))
        if remarks and not self.has_ended:
            endings = (ending_in_comment(remark.strip(), self.board.turn) for remark in reversed(remarks))
            if told := next(filter(None, endings), None):
                self.end(*told)
        elif remarks and not self._foul and remarks[0].startswith("[%"):
            self._restore(remarks)
        if self._foul:
            if not self._foul.is_common and self.line.ending.reason != "illegal-move":
                raise self._foul.error
            self.end(WINS[self.board.turn.opponent], "illegal-move")
            self._foul = None
        super().close_line()

    def _restore(self, remarks: list[str]) -> None:
        """Take back what our writer has put into the ending's comment, unless the result has been changed since."""
        note = read_note("\n".join(remarks))
        if not note or note[1].result != self.line.ending.result:
            return
        last, ending = note
        if last:
            ply = self.play(last.move)
            ply.comment, ply.time = last.comment, last.time
        self.end(ending.result, ending.reason)
        remarks[:] = [ending.comment]
