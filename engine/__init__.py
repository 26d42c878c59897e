"""The rules of Bario Shogi, MORE10 and shogi, and a search for all three. Only the names below are public."""

from .board import Board, Outcome
from .errors import IllegalMoveError, InvalidMoveError, InvalidNetworkError, InvalidPositionError
from .mate import MateResult, solve_mate
from .moves import Move
from .pieces import Piece, Side
from .searching.analysis import Analysis, Limits, Score
from .searching.control import SearchControl
from .searching.searcher import Searcher, search
from .searching.timing import Clock
from .variant import ENTERING_KING_RULES, VARIANTS, handicaps

__all__ = [
    "ENTERING_KING_RULES",
    "VARIANTS",
    "Analysis",
    "Board",
    "Clock",
    "IllegalMoveError",
    "InvalidMoveError",
    "InvalidNetworkError",
    "InvalidPositionError",
    "Limits",
    "MateResult",
    "Move",
    "Outcome",
    "Piece",
    "Score",
    "SearchControl",
    "Searcher",
    "Side",
    "handicaps",
    "search",
    "solve_mate",
]
