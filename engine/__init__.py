"""The rules of Bario Shogi, MORE10 and shogi, and a search for all three. Only the names below are public."""

from .analysis import Analysis, Limits, Score
from .board import Board, Outcome
from .control import SearchControl
from .errors import IllegalMoveError, InvalidMoveError, InvalidNetworkError, InvalidPositionError
from .moves import Move
from .pieces import Piece, Side
from .searcher import Searcher, search
from .timing import Clock
from .variants import VARIANTS

__all__ = [
    "VARIANTS",
    "Analysis",
    "Board",
    "Clock",
    "IllegalMoveError",
    "InvalidMoveError",
    "InvalidNetworkError",
    "InvalidPositionError",
    "Limits",
    "Move",
    "Outcome",
    "Piece",
    "Score",
    "SearchControl",
    "Searcher",
    "Side",
    "search",
]
