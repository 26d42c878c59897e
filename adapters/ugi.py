"""The Universal Game Interface: UCI's spelling, and queries for a manager that knows no rules."""

from henka.engine import Side
from henka.engine.errors import quoted
from henka.protocol.dialects import Uci
from henka.protocol.handler import Handler
from henka.protocol.session import Session

_RESULTS = {Side.FIRST: "p1win", Side.SECOND: "p2win", None: "draw"}


class Ugi(Uci):
    name = "ugi"
    offers_ponder_move = False


class UgiHandler(Handler):
    def __init__(self, session: Session) -> None:
        super().__init__(session, Ugi())
        self._in_order["query"] = self._query

    def _query(self, text: str) -> None:
        board = self._session.board
        outcome = board.outcome()
        answers = {
            "p1turn": str(board.turn == Side.FIRST).lower(),
            "gameover": str(outcome is not None).lower(),
            "result": _RESULTS[outcome.winner] if outcome else "none",
        }
        question = next((word for word in text.split() if word in answers), None)
        if question is None:
            raise ValueError(f"unknown query {quoted(text)}: ask p1turn, gameover or result")
        self._say(f"response {answers[question]}")
