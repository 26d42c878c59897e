"""What the readers of KIF and CSA share: a heading that ends where the first position is known, and then a game."""

from abc import ABC, abstractmethod

from ...core import RunReader, TextCursor
from ...pieces import Side
from ..errors import RecordError
from ..record import Record
from ..scores import has_japanese_scores, respell_japanese_scores
from .diagram import Diagram
from .referee import Referee


class LineReader(ABC):
    _runs: RunReader
    _first_number: int | None = None  # that KIF gives the first move

    def __init__(self, wanted_plies: int | None) -> None:
        self.number = 1  # of the line in hand
        self._wanted_plies = wanted_plies
        self._game: Referee | None = None
        self._heading = Record()  # takes the players and the tags until the game's own record exists
        self._comments: list[str] = []
        self._diagram = Diagram()
        self._diagram_line = 0
        self._first_target = ""

    def read(self, text: str) -> Record:
        text = text.rstrip()
        start, cursor = 0, TextCursor(text)
        try:
            while start < len(text):
                if (game := self._game) and not game.has_ended:
                    end = game.play_run(self._runs, cursor, start, self._first_number)
                    self.number += text.count("\n", start, end)
                    start = end
                end = text.find("\n", start)
                if line := (text[start:end] if end >= 0 else text[start:]).strip():
                    if not game and self._begins_the_moves(line):
                        self._begun()
                        continue
                    self._take(line)
                if end < 0:
                    break
                start, self.number = end + 1, self.number + 1
            record = self._begun().finish()
        except RecordError:
            raise
        except ValueError as error:
            raise RecordError(str(error), self.number) from None
        if has_japanese_scores(text):
            respell_japanese_scores(record, self._diagram.turn or Side.FIRST)
        return record

    def _begins_the_moves(self, line: str) -> bool:
        """Tell whether the heading surely ends before this line, which a run may then take."""
        return False

    @abstractmethod
    def _take(self, line: str) -> None:
        """Read a line that is not blank."""

    @abstractmethod
    def _complete_diagram(self, first_mover: Side | None) -> None:
        """Fill in what the heading has left out of the first position."""

    def _begun(self, first_mover: Side | None = None) -> Referee:
        """Return the game. The first call ends the heading."""
        if self._game:
            return self._game
        self._complete_diagram(first_mover)
        try:
            self._game = game = Referee(self._diagram.sfen(), self._wanted_plies, self._first_target)
        except ValueError as error:
            raise RecordError(str(error), self._diagram_line or self.number) from None
        heading, self._heading = self._heading, game.record
        game.record.first, game.record.second, game.record.tags = heading.first, heading.second, heading.tags
        if self._comments:
            game.comment("\n".join(self._comments))
        return game

    def _comment(self, text: str) -> None:
        (self._game.comment if self._game else self._comments.append)(text)
