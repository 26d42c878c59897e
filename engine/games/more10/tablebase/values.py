"""What the tablebase says of a position and of its moves, checked against the game's history."""

from typing import Literal, NamedTuple

from henka.engine.board import Board
from henka.engine.core import Signals, TablebaseWorker, TranspositionTable
from henka.engine.core.constants import MATE, PROVEN
from henka.engine.moves import Move

from .folder import OpenFiles
from .start import winning_candidates
from .strategies import add_strategy_proofs

_HASH_MEGABYTES = 16
# Checking a win against a history seldom takes a thousandth of this.
_NODE_LIMIT = 2_000_000


class Value(NamedTuple):
    """For the side to move. The plies of a move's value include the move."""

    result: Literal["win", "loss", "open"]
    plies: int | None = None
    by_repetition: Literal["win", "loss"] | None = None
    """What the repetition rule is proven to make of an open position."""

    def __str__(self) -> str:
        return "open" if self.plies is None else f"{self.result} in {self.plies} plies"


def _value_of(score: int | None) -> Value:
    if score is None:
        return Value("open")
    result: Literal["win", "loss"] = "win" if score > 0 else "loss"
    return Value(result, MATE - abs(score)) if abs(score) >= PROVEN else Value("open", by_repetition=result)


def appraise(board: Board, files: OpenFiles) -> tuple[Value, list[tuple[Move, Value]]]:
    """Return the value of a position, and its moves with theirs, best first. A finished game has no moves."""
    if outcome := board.outcome():
        return Value("win" if outcome.winner == board.turn else "loss", 0), []
    worker = TablebaseWorker(board._game, files.reader, TranspositionTable(_HASH_MEGABYTES), Signals(), _NODE_LIMIT)
    codes = board._game.legal_moves()
    add_strategy_proofs(worker, files.version, board, codes, enough=len(codes))
    scores = [(move, worker.move_score(move._code)) for move in sorted(board.legal_moves, key=str)]
    scores.sort(key=lambda pair: -(pair[1] or 0))
    best = worker.score() if scores[0][1] is None else scores[0][1]
    if worker.met_damage():
        files.raise_if_damaged()
    value = Value("open", by_repetition="win") if winning_candidates(board) else _value_of(best)
    return value, [(move, _value_of(score)) for move, score in scores]
