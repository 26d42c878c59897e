"""Makes a book from game records, by counting their moves."""

from collections import Counter, defaultdict

from ..board import Board
from ..records.record import Line, Record, forks_of
from .book_format import BookMove

__all__: list[str] = []

_Edge = tuple[int, str]  # a position's key, and a move


class BookTally:
    """A move's weight is the half points that it scored: two for a win, one for a draw or an unfinished line."""

    def __init__(self, plies: int) -> None:
        self._plies = plies
        self._variant: str | None = None
        self._positions: dict[int, str] = {}
        self._games: Counter[_Edge] = Counter()
        self._half_points: Counter[_Edge] = Counter()
        self._replies: dict[_Edge, Counter[str]] = defaultdict(Counter)

    def add(self, record: Record) -> None:
        """Count a record and its variations. Raise ValueError if it is of another game than the first."""
        self._variant = self._variant or record.variant
        if record.variant != self._variant:
            raise ValueError(f"it is {record.variant}, and the games before it are {self._variant}")
        half_points: dict[_Edge, int] = {}
        waiting: list[tuple[Board, Line, int]] = [(Board(record.variant, record.start), record, self._plies)]
        while waiting:
            board, line, plies_left = waiting.pop()
            moves, winner = line.moves, line.ending.winner
            for index, fork in enumerate(forks_of(line)[:plies_left]):
                waiting += [(board.copy(), variation, plies_left - index) for variation in fork.variations]
                if index < len(moves):
                    edge = board.key, moves[index]
                    if board.key not in self._positions:
                        self._positions[board.key] = board.sfen()
                    half_points.setdefault(edge, 1 if winner is None else 2 * (winner == board.turn))
                    self._replies[edge].update(moves[index + 1 : index + 2])
                    board.push(moves[index])
        self._games.update(half_points.keys())
        self._half_points.update(half_points)

    def positions(self, least_games: int) -> dict[str, list[BookMove]]:
        """Return the book of the moves that were played in so many games, and did not always lose."""
        book = defaultdict(list)
        for (key, move), weight in self._half_points.most_common():
            if weight and self._games[key, move] >= least_games:
                ponder = "".join(reply for reply, _ in self._replies[key, move].most_common(1))
                book[self._positions[key]].append(BookMove(move, ponder, weight=weight))
        return book
