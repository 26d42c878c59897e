"""A game in progress: the library's view of the rules."""

from functools import partial
from typing import NamedTuple

from .core import Signals
from .core.constants import DRAWN, MAX_GAME_PLIES, MAX_PERFT_DEPTH, SIDE_SHIFT, WON
from .errors import IllegalMoveError
from .interruption import interruptibly
from .moves import Move
from .notation import Setup
from .pieces import Piece, Side
from .text import quoted
from .variant import DEFAULT_ENTERING_KING_RULE, DEFAULT_VARIANT, get_variant

__all__ = ["Board", "Outcome"]

# A count this shallow is over before anyone could interrupt it.
QUICK_PERFT_DEPTH = 3
_SIDES = tuple(Side)


class Outcome(NamedTuple):
    """How a game ended. `winner` is None for a draw."""

    winner: Side | None
    reason: str

    def result(self) -> str:
        return "1/2-1/2" if self.winner is None else "0-1" if self.winner else "1-0"


class Board:
    """A position of one of the games, with the moves that led to it."""

    def __init__(self, variant: str = DEFAULT_VARIANT, position: str | None = None) -> None:
        """`position` is an SFEN or a FEN; None and "startpos" mean the start."""
        if not isinstance(position, str | None):
            raise TypeError(f"a position is a str, not {type(position).__name__}")
        self._variant = get_variant(variant)
        self._start = self._variant.read_position("startpos" if position is None else position)
        self._game = self._variant.load(self._start)
        self._codes: list[int] = []

    @property
    def variant(self) -> str:
        return self._variant.name

    @property
    def turn(self) -> Side:
        return _SIDES[self._game.side()]

    @property
    def key(self) -> int:
        """A 64-bit hash of the board, hands, piles and side to move."""
        return self._game.key()

    @property
    def legal_moves(self) -> list[Move]:
        """The moves that the position allows, whether or not a repetition has ended the game."""
        return self._moves(self._game.legal_moves())

    @property
    def move_stack(self) -> list[Move]:
        return self._moves(self._codes)

    def legal_moves_to(self, square: str) -> list[Move]:
        number = self._square(square)
        return self._moves([code for code in self._game.legal_moves() if code & 255 == number])

    def ply(self) -> int:
        """Return how many half-moves the game has had, those before its first position included."""
        return self._start.ply + len(self._codes)

    def parse_move(self, text: str) -> Move:
        """Return the legal move that `text` spells, in USI's way or UCI's."""
        code = self._encode(text)
        if not self._game.is_legal(code):
            raise self._illegal(text)
        return Move(self._variant.geometry, code)

    def push(self, move: Move | str) -> None:
        code = self._encode(move)
        if not self._game.push(code):
            if len(self._codes) >= MAX_GAME_PLIES:
                raise IllegalMoveError(f"a game holds at most {MAX_GAME_PLIES} plies")
            raise self._illegal(move)
        self._codes.append(code)

    def pop(self) -> Move:
        """Take back the last move and return it. Raise IndexError if there is none."""
        if not self._codes:
            raise IndexError("no move to take back")
        self._game.pop()
        return Move(self._variant.geometry, self._codes.pop())

    def outcome(self) -> Outcome | None:
        """Return how the game has ended in this position, or None. A declaration is a player's act, not an outcome."""
        game = self._game
        if verdict := game.material_verdict():
            return self._outcome(verdict, "all-captured")
        if verdict := game.repetition_verdict():
            return self._outcome(verdict, self._variant.repetition_reason(is_draw=verdict == DRAWN))
        if game.has_moves():
            return None
        return Outcome(self.turn.opponent, "checkmate" if game.is_check() else "no-moves")

    def is_check(self) -> bool:
        return self._game.is_check()

    def checkers(self) -> list[str]:
        """Return the UCI names of the squares from which the side to move is in check."""
        return [self._variant.geometry.square_names[square] for square in self._game.checkers()]

    def can_declare(self, rule: str = DEFAULT_ENTERING_KING_RULE) -> bool:
        """Tell whether the side to move may claim the win by declaration, under one of ENTERING_KING_RULES."""
        bonuses = self._variant.declaration_bonuses(self._game, rule)
        return bonuses is not None and self._game.can_declare(bonuses[self._game.side()])

    def repetitions(self) -> int:
        """Return how many times this position has stood, this time included."""
        return self._game.occurrences()

    def is_capture(self, move: Move | str) -> bool:
        return self._game.piece(self._encode(move) & 255) != 0

    def causes_reset(self, move: Move | str) -> bool:
        """Tell whether a legal move sets off Bario's reset and so turns at least one double into a blank."""
        return self._variant.causes_reset(self, move)

    def piece_at(self, square: str) -> Piece | None:
        """The square may have either spelling."""
        return self._variant.geometry.numbered.get(self._game.piece(self._square(square)))

    def piece_map(self) -> dict[str, Piece]:
        """Return the pieces on the board by the UCI names of their squares."""
        geometry = self._variant.geometry
        pieces = enumerate(self._game.board())
        return {geometry.square_names[square]: geometry.numbered[piece] for square, piece in pieces if piece}

    def hand(self, side: Side) -> dict[str, int]:
        return self._counts(self._game.tallies()[0], side)

    def pile(self, side: Side) -> dict[str, int]:
        return self._counts(self._game.tallies()[1], side)

    def sfen(self) -> str:
        """Return the position as USI spells it."""
        return self._variant.sfen(self._setup())

    def fen(self) -> str:
        """Return the position as UCI spells it."""
        return self._variant.fen(self._setup())

    def root(self) -> "Board":
        """Return a new board with this game's first position."""
        return Board(self.variant, self._variant.sfen(self._start))

    def copy(self) -> "Board":
        twin = Board.__new__(Board)
        twin.__setstate__(self.__getstate__())
        return twin

    __copy__ = copy

    def perft(self, depth: int) -> int:
        """Count the legal move sequences of a length, ignoring repetition and declarations."""
        if not 0 <= depth <= MAX_PERFT_DEPTH:
            raise ValueError(f"a perft depth is from 0 to {MAX_PERFT_DEPTH}")
        signals = Signals()
        count = partial(self._game.perft, depth, signals)
        return count() if depth <= QUICK_PERFT_DEPTH else interruptibly(count, signals)

    def __getstate__(self) -> tuple[str, Setup, list[int]]:
        return self.variant, self._start, list(self._codes)

    def __setstate__(self, state: tuple[str, Setup, list[int]]) -> None:
        variant, self._start, codes = state
        self._variant = get_variant(variant)
        self._game = self._variant.load(self._start)
        self._codes = []
        for move in self._moves(codes):
            self.push(move)

    def __str__(self) -> str:
        return "\n".join(self._variant.diagram(self._setup()))

    def __repr__(self) -> str:
        return f"Board({self.variant!r}, {self.sfen()!r})"

    def _setup(self) -> Setup:
        hands, piles = self._game.tallies()
        return Setup(self._game.board(), self._game.side(), hands, piles, self.ply())

    def _square(self, name: str) -> int:
        try:
            return self._variant.geometry.squares[name]
        except KeyError:
            raise ValueError(f"{quoted(str(name))} is not a square of {self.variant}") from None

    def _counts(self, tally: bytes, side: Side) -> dict[str, int]:
        pieces = self._variant.geometry.pieces
        counts = {kind: tally[Side(side) << SIDE_SHIFT | pieces[kind]] for kind in self._variant.hand_kinds}
        return {kind: count for kind, count in counts.items() if count}

    def _moves(self, codes: list[int]) -> list[Move]:
        geometry = self._variant.geometry
        return [Move(geometry, code) for code in codes]

    def _encode(self, move: Move | str) -> int:
        if isinstance(move, str):
            return self._variant.encode_move(self._game, move.strip())
        if not isinstance(move, Move):
            raise TypeError(f"a move is a Move or a str, not {type(move).__name__}")
        if move._geometry.kinds != self._variant.geometry.kinds:
            raise self._illegal(move)
        return move._code

    def _illegal(self, move: Move | str) -> IllegalMoveError:
        return IllegalMoveError(f"illegal move {str(move).strip()} in {self.sfen()}")

    def _outcome(self, verdict: int, reason: str) -> Outcome:
        return Outcome(None if verdict == DRAWN else self.turn if verdict == WON else self.turn.opponent, reason)
