"""Plays a Japanese record's moves. An illegal one is held back until it is clear whether the game ended by it."""

from typing import NamedTuple

from ...errors import IllegalMoveError
from ...pieces import Side
from ...text import quoted
from ..builder import Builder
from ..errors import RecordError
from ..movement import SHOGI, common_foul
from ..record import WINS, Ply, Record
from ..scores import from_japanese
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
        self._movers: dict[int, tuple[Ply, Side]] = {}  # of the moves that have a comment
        self._foul: _Foul | None = None

    @property
    def holds_a_foul(self) -> bool:
        return self._foul is not None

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

    def comment(self, text: str) -> None:
        if isinstance(self.latest, Ply):
            self._movers[id(self.latest)] = (self.latest, self.board.turn.opponent)
        super().comment(text)

    def close_line(self) -> None:
        _, remarks = self._comments.get(id(self.latest), (None, []))
        if remarks and not self.has_ended:
            if told := ending_in_comment(remarks[-1].strip(), self.board.turn):
                self.end(*told)
        elif remarks and not self._foul and remarks[0].startswith("[%"):
            self._restore(remarks)
        if self._foul:
            if not self._foul.is_common and self.line.ending.reason != "illegal-move":
                raise self._foul.error
            self.end(WINS[self.board.turn.opponent], "illegal-move")
            self._foul = None
        super().close_line()

    def finish(self) -> Record:
        record = super().finish()
        for ply, mover in self._movers.values():
            ply.comment = from_japanese(ply.comment, mover)
        return record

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
