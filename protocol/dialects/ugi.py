"""The Universal Game Interface: UCI's spelling, and queries for a manager that knows no rules."""

from collections.abc import Callable
from functools import partial

from henka.engine import Side
from henka.engine.text import quoted

from ..session import Session
from .uci import Uci

_RESULTS = {Side.FIRST: "p1win", Side.SECOND: "p2win", None: "draw"}


class Ugi(Uci):
    name = "ugi"
    offers_ponder_move = False

    def commands(self, session: Session) -> dict[str, Callable[[str], None]]:
        return {"query": partial(_query, session)}


def _query(session: Session, text: str) -> None:
    board = session.board
    outcome = board.outcome()
    answers = {
        "p1turn": str(board.turn == Side.FIRST).lower(),
        "gameover": str(outcome is not None).lower(),
        "result": _RESULTS[outcome.winner] if outcome else "none",
    }
    question = next((word for word in text.split() if word in answers), None)
    if question is None:
        raise ValueError(f"unknown query {quoted(text)}: ask p1turn, gameover or result")
    session.output.say(f"response {answers[question]}")


DIALECT = Ugi()
