"""The Universal Game Interface: UCI's spelling, and queries for a manager that knows no rules."""

from collections.abc import Callable
from functools import partial

from henka.engine import Side
from henka.engine.text import quoted

from ..scheduler import describe_fault
from ..session import Session
from .uci import Uci

_RESULTS = {Side.FIRST: "p1win", Side.SECOND: "p2win", None: "draw"}
_WITHOUT_POSITION = {"p1turn": "false", "gameover": "false", "result": "none"}


class Ugi(Uci):
    name = "ugi"
    offers_ponder_move = False

    def commands(self, session: Session) -> dict[str, Callable[[str], None]]:
        return {"query": partial(_query, session)}


def _query(session: Session, text: str) -> None:
    """The manager waits for a response, so a query that fails still gets one."""
    question = next((word for word in text.split() if word in _WITHOUT_POSITION), "")
    answer = _WITHOUT_POSITION.get(question, "none")
    try:
        if not question:
            raise ValueError(f"unknown query {quoted(text)}: ask p1turn, gameover or result")
        outcome = session.outcome()
        answer = {
            "p1turn": str(session.board.turn == Side.FIRST).lower(),
            "gameover": str(outcome is not None).lower(),
            "result": _RESULTS[outcome.winner] if outcome else "none",
        }[question]
    except Exception as fault:
        session.complain(describe_fault(fault))
    session.output.say(f"response {answer}")


DIALECT = Ugi()
