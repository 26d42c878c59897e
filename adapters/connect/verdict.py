"""The lines with which a server ends a game: perhaps a player's last word, then a reason, then the result."""

from henka.engine import Side
from henka.engine.records import Ending
from henka.engine.records.record import DRAW, UNFINISHED, WINS

RESIGNATION, DECLARATION = "%TORYO", "%KACHI"
_REASONS = {
    "#RESIGN": "resignation",
    "#TIME_UP": "time",
    "#ILLEGAL_MOVE": "illegal-move",
    "#ILLEGAL_ACTION": "illegal-move",
    "#SENNICHITE": "repetition",
    "#OUTE_SENNICHITE": "perpetual-check",
    "#JISHOGI": "declaration",
    "#MAX_MOVES": "max-plies",
}
_RESULTS = ("#WIN", "#LOSE", "#DRAW", "#CENSORED", "#CHUDAN")


class Verdict:
    def __init__(self, side: Side) -> None:
        self.has_begun = False
        self.ending: Ending | None = None
        self._side = side
        self._reason = ""
        self._has_declared = False

    def hear(self, word: str) -> bool:
        """Tell whether the word is part of a verdict."""
        if word not in (RESIGNATION, DECLARATION, *_REASONS, *_RESULTS):
            return False
        self.has_begun = True
        self._has_declared |= word == DECLARATION
        self._reason = _REASONS.get(word, self._reason)
        if word in ("#WIN", "#LOSE"):
            is_false = self._has_declared and self._reason == "illegal-move"
            winner = self._side if word == "#WIN" else self._side.opponent
            self.ending = Ending(WINS[winner], "false-declaration" if is_false else self._reason)
        elif word == "#DRAW" or (word, self._reason) == ("#CENSORED", "max-plies"):
            self.ending = Ending(DRAW, "impasse" if self._reason == "declaration" else self._reason)
        elif word in _RESULTS:
            self.ending = Ending(UNFINISHED, comment="the server broke the game off")
        return True
