"""The book from which the engine plays."""

import contextlib
import os
import random
import re
import stat
import time
import weakref
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..board import Board
from ..moves import Move
from ..text import quoted
from ..variant import Variant, get_variant
from .book_format import HEADER, MARGIN_TAG, BookMove, parse_move_line
from .book_index import BookIndex, line_words
from .symmetry import Symmetry

__all__: list[str] = []

DEFAULT_MARGIN = 30
# A larger book is indexed further while the game goes on.
_OPENING_SECONDS = 0.7
_PROBE_SECONDS = 1.0
_CHECKED_BYTES = 1 << 20


class InvalidBookError(ValueError):
    """The file cannot be read, or is no book of this game. The text names it."""


class BookChoice(NamedTuple):
    """`pv` has the move, and the reply if the book gives a legal one. `score` is for the mover."""

    pv: tuple[Move, ...]
    score: int
    depth: int


class Book:
    def __init__(self, path: str, variant: str) -> None:
        """Return within a second, or raise InvalidBookError."""
        self.path = path
        self._variant = get_variant(variant)
        self._rotation = Symmetry(self._variant, swaps_sides=True)
        with self._naming_faults():
            self._stamp = _stamp(path)
            with open(path, "rb") as file:
                beginning = file.read(_CHECKED_BYTES)
            _check_beginning(beginning, self._variant)
        margin = re.search(MARGIN_TAG.encode() + rb"([0-9]{1,9})", beginning)
        self._margin = int(margin[1]) if margin else DEFAULT_MARGIN
        self._index = BookIndex(path)
        weakref.finalize(self, self._index.abandon)
        self._index.wait(_OPENING_SECONDS)

    @classmethod
    def open(cls, path: str | None, variant: str) -> "Book | None":
        """With no path, return the shipped book, or None if the game has none."""
        if path:
            return cls(path, variant)
        shipped = shipped_book(variant)
        return cls(shipped, variant) if os.path.exists(shipped) else None

    def is_current(self) -> bool:
        """Tell whether the file is still as it was. If not, it must be opened again."""
        try:
            return _stamp(self.path) == self._stamp
        except (OSError, ValueError):
            return False

    def choose(
        self, board: Board, dice: random.Random, allowed: Collection[Move] = (), seconds: float = _PROBE_SECONDS
    ) -> BookChoice | None:
        """Draw one of the moves that score nearly the best, by their weights. `allowed`, if not empty, limits them.

        Return None rather than take more than `seconds`. Raise InvalidBookError if the file can no longer be read.
        """
        if board.variant != self._variant.name or board.outcome() or board.can_declare():
            return None
        entries = self.moves(board, seconds)
        if not entries:
            return None
        board = board.copy()
        least = max(entry.score for entry in entries.values()) - self._margin
        playable = [
            move
            for move, entry in entries.items()
            if entry.score >= least and (move in allowed or not allowed) and not _repeats(board, move)
        ]
        if not playable:
            return None
        # Books that were made by search alone may have no counts at all.
        has_weights = any(entry.weight for entry in entries.values() if entry.score >= least)
        weights = [entries[move].weight if has_weights else 1 for move in playable]
        if not any(weights):
            return None
        [move] = dice.choices(playable, weights)
        board.push(move)
        reply = _legal_move(board, entries[move].ponder)
        return BookChoice((move, reply) if reply else (move,), entries[move].score, entries[move].depth)

    def moves(self, board: Board, seconds: float = _PROBE_SECONDS) -> dict[Move, BookMove]:
        """Return the legal moves that the book has for a position, or else for the same with the sides swapped."""
        deadline = time.monotonic() + seconds
        position = self._variant.at_move_one(board.sfen())
        with self._naming_faults(), contextlib.suppress(TimeoutError):
            entries = list(self._find(position, deadline)) or [
                self._rotation.book_move(entry) for entry in self._find(self._rotation.position(position), deadline)
            ]
            legal: dict[Move, BookMove] = {}
            for entry in entries:
                if time.monotonic() >= deadline:
                    raise TimeoutError
                if move := _legal_move(board, entry.move):
                    legal.setdefault(move, entry)
            return legal
        return {}

    def _find(self, position: str, deadline: float) -> Iterator[BookMove]:
        """A position may stand several times, with different move numbers."""
        for text, lines in self._index.entries(position.split()[0], deadline):
            with contextlib.suppress(ValueError):
                if self._variant.at_move_one(text) == position:
                    yield from filter(None, map(parse_move_line, lines))

    @contextlib.contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InvalidBookError(f"cannot read the book {self.path}: {error.strerror or error}") from None
        except ValueError as error:
            raise InvalidBookError(f"{self.path} is no {self._variant.name} book: {error}") from None


def shipped_book(variant: str) -> str:
    return get_variant(variant).shipped_file("book.txt")


def _stamp(path: str) -> tuple[int, int]:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise ValueError("it is not a file")
    return status.st_size, status.st_mtime_ns


def _check_beginning(text: bytes, variant: Variant) -> None:
    """Raise ValueError unless the file begins with a position of this game and a line for a move."""
    has_position = False
    for number, line in enumerate(text.splitlines(), 1):
        if (version := re.search(rb"#YANEURAOU-DB2016 +([0-9]+)", line)) and version[1] != b"1":
            raise ValueError(f"line {number}: only the version {HEADER} is known")
        words = line_words(line)
        if words[:1] == ["sfen"]:
            try:
                variant.read_position(" ".join(words[1:]))
            except ValueError as error:
                raise ValueError(f"line {number}: {error}") from None
            if not re.fullmatch(r"[^ \[]+ [bw]", " ".join(words[1:3])):
                raise ValueError(f"line {number}: a position must be spelled out as in USI")
            has_position = True
        elif words and has_position and (parse_move_line(words) or words[0].lower() in ("none", "resign", "win")):
            return
        elif words:
            position = f"`sfen POSITION`, as in {HEADER} (UTF-16 is not read)"
            expected = "`move ponder score depth count`" if has_position else position
            raise ValueError(f"line {number}: expected {expected}, not {quoted(' '.join(words))}")
    raise ValueError("it holds no move")


def _legal_move(board: Board, text: str) -> Move | None:
    try:
        return board.parse_move(text)
    except ValueError:
        return None


def _repeats(board: Board, move: Move) -> bool:
    """A book knows no history, and its circles would end in a draw or a loss."""
    board.push(move)
    repeats = board.repetitions() > 1
    board.pop()
    return repeats
