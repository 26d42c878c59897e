"""The options OwnBook and BookFile, and the book that they select."""

from henka.engine import Analysis, Board, Limits, Score

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random

    from henka.engine.books.book import Book

# YaneuraOu's word, which its users' settings carry over.
_NO_BOOK = "no_book"


class OwnBook:
    def __init__(self) -> None:
        self.is_on = False
        self._path = ""
        self._book: Book | None = None
        self._opened_for: str | None = None

    def choose_file(self, path: str, variant: str) -> None:
        """An empty name is the shipped book. A refused file stays chosen, since a GUI may name the game later."""
        self._path, self._opened_for = path, None
        if path or self.is_on:
            self._open(variant)

    def prepare(self, variant: str) -> None:
        """Open the book if it is wanted and has changed. That can take most of a second, so it is not left to `go`."""
        if self.is_on and (variant != self._opened_for or (self._book and not self._book.is_current())):
            self._open(variant)

    def _open(self, variant: str) -> None:
        from henka.engine.books.book import Book

        self._book, self._opened_for = None, variant
        if self._path != _NO_BOOK:
            self._book = Book.open(self._path, variant)

    def line(self, board: Board, limits: Limits, dice: "Random") -> Analysis | None:
        """Return the book's choice, if it has one in a small share of the time. Raise ValueError if it is gone."""
        book = self._book
        if book is None:
            return None
        seconds = [1.0]
        seconds += [] if limits.movetime is None else [limits.movetime / 4000]
        seconds += [] if limits.clock is None else [(limits.clock.remaining / 10 + limits.clock.byoyomi) / 4000]
        self._book = None  # so that a fault is told once
        choice = book.choose(board, dice, limits.moves, min(seconds))
        self._book = book
        return choice and Analysis(Score(cp=choice.score), choice.pv, depth=choice.depth, seldepth=choice.depth)
