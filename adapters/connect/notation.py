"""Moves and scores on the wire."""

from henka.adapters.engines.analysis import legal_line
from henka.adapters.engines.replies import SearchInfo
from henka.engine import Board, Move
from henka.engine.records.japanese.csa_reader import parse_wording
from henka.engine.records.japanese.csa_writer import csa_move
from henka.engine.records.japanese.notation import resolve
from henka.engine.records.scores import FLOODGATE_MATE

_LONGEST_LINE = 32  # plies


def read_move(board: Board, text: str) -> Move:
    """Raise ValueError unless it is a legal move."""
    move = board.parse_move(resolve(board, parse_wording(text), ""))
    if csa_move(board, move.usi()) != text:
        raise ValueError(f"illegal move {text}")
    return move


def floodgate_comment(board: Board, move: Move, report: SearchInfo) -> str:
    """Return Sente's score, and the line that follows the move."""
    score = max(-FLOODGATE_MATE, min(report.score, FLOODGATE_MATE))
    line, ahead, spelled = legal_line(board, report.moves[:_LONGEST_LINE]), Board(board.variant, board.sfen()), []
    for each in line if line[:1] == (move,) else ():
        spelled.append(csa_move(ahead, each.usi()))
        ahead.push(each)
    return " ".join(["*", str(-score if board.turn else score), *spelled[1:]])
