"""What the shipped book has for a position."""

from functools import cache

from henka.engine import Board
from henka.engine.books.book import Book, InvalidBookError

from ..answers import Json, RequestError
from ..board.moves import play_and_note


def book_moves(board: Board) -> Json:
    """The best comes first. Its `score` is the first player's."""
    try:
        book = _shipped(board.variant)
        entries = book.moves(board) if book and not board.outcome() else {}
    except InvalidBookError as error:
        raise RequestError(str(error), 500) from None
    ranked = sorted(entries.items(), key=lambda pair: -pair[1].score)
    sign = -1 if board.turn else 1
    return {"moves": [play_and_note(board.copy(), move) | {"score": sign * entry.score} for move, entry in ranked]}


@cache
def _shipped(variant: str) -> Book | None:
    return Book.open(None, variant)
