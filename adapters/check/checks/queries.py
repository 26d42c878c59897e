"""UGI's queries, by which a manager that knows no rules runs a game."""

from henka.adapters.check.findings import Absence, Failure
from henka.adapters.check.probe import Probe
from henka.adapters.check.samples import endings
from henka.adapters.common.text import excerpt
from henka.adapters.engines.game import Game
from henka.engine import Board, Side

_RESULTS = {Side.FIRST: "p1win", Side.SECOND: "p2win", None: "draw"}


def query(probe: Probe) -> None:
    has_answered = False
    for sample in (*probe.level, *endings(probe.variant, 0)):
        probe.send(*probe.dialect.position(Game.of(sample.board)))
        for question, right in _answers(sample.board).items():
            probe.send(f"query {question}")
            words = probe.listen(probe.patience, "response")
            if words is None:
                raise (Failure if has_answered else Absence)(f"does not answer query {question}")
            has_answered = True
            if words[1:] != [right]:
                where = probe.dialect.spell_board(sample.board)
                raise Failure(f"answers query {question} with {excerpt(' '.join(words[1:]))}, not {right}, in {where}")


def _answers(board: Board) -> dict[str, str]:
    outcome = board.outcome()
    return {
        "p1turn": str(board.turn == Side.FIRST).lower(),
        "gameover": str(outcome is not None).lower(),
        "result": _RESULTS[outcome.winner] if outcome else "none",
    }
