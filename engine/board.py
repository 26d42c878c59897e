"""A game in progress: the library's view of the rules."""

from typing import NamedTuple

from .core import Signals
from .core.constants import BARIO, BLANK, DRAWN, MAX_GAME_PLIES, MAX_PERFT_DEPTH, MORE10, SECOND_SIDE, SIDE_SHIFT, WON
from .diagram import draw
from .errors import IllegalMoveError
from .moves import Move, encode_move
from .notation import Setup, parse_position, write_fen, write_sfen
from .pieces import HAND_ORDER, SHOGI_GEOMETRY, Piece, Side
from .validation import load_game
from .variants import rules_of

__all__ = ["Board", "Outcome"]


class Outcome(NamedTuple):
    """How a game ended. `winner` is None for a draw."""

    winner: Side | None
    reason: str

    def result(self) -> str:
        return "1/2-1/2" if self.winner is None else "0-1" if self.winner else "1-0"


class Board:
    """A position of one of the three games, with the moves that led to it."""

    def __init__(self, variant: str = "bario", position: str | None = None) -> None:
        """`position` is an SFEN or a FEN; None and "startpos" mean the start."""
        self._rules = rules_of(variant)
        self._start = parse_position(self._rules, "startpos" if position is None else position)
        self._game = load_game(self._rules, self._start)
        self._codes: list[int] = []

    @property
    def variant(self) -> str:
        return self._rules.name

    @property
    def turn(self) -> Side:
        return Side(self._game.side())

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

    def ply(self) -> int:
        """Return how many half-moves the game has had, those before its first position included."""
        return self._start.ply + len(self._codes)

    def parse_move(self, text: str) -> Move:
        """Return the legal move that `text` spells, in USI's way or UCI's."""
        code = self._encode(text)
        if not self._game.is_legal(code):
            raise self._illegal(text)
        return Move(self._rules.geometry, code)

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
        return Move(self._rules.geometry, self._codes.pop())

    def outcome(self) -> Outcome | None:
        """Return how the game has ended in this position, or None. A declaration is a player's act, not an outcome."""
        game = self._game
        if verdict := game.material_verdict():
            return self._outcome(verdict, "all-captured")
        if verdict := game.repetition_verdict():
            is_plain = verdict == DRAWN or self._rules.number == MORE10
            return self._outcome(verdict, "repetition" if is_plain else "perpetual-check")
        if game.has_moves():
            return None
        return Outcome(self.turn.opponent, "checkmate" if game.is_check() else "no-moves")

    def is_check(self) -> bool:
        return self._game.is_check()

    def can_declare(self) -> bool:
        """Tell whether the side to move may claim the win by declaration."""
        return self._game.can_declare()

    def repetitions(self) -> int:
        """Return how many times this position has stood, this time included."""
        return self._game.occurrences()

    def is_capture(self, move: Move | str) -> bool:
        return self._game.piece(self._encode(move) & 255) != 0

    def causes_reset(self, move: Move | str) -> bool:
        """Tell whether a legal move sets off Bario's reset and so turns at least one double into a blank."""
        if self._rules.number != BARIO:
            return False
        played = self.parse_move(str(move))
        before = self._game.board()
        self.push(played)
        after = self._game.board()
        self.pop()
        changed = (
            square for square, piece in enumerate(after) if piece % SECOND_SIDE == BLANK and before[square] != piece
        )
        return played.drop != "U" and any(changed)

    def piece_map(self) -> dict[str, Piece]:
        """Return the pieces on the board by the UCI names of their squares."""
        geometry = self._rules.geometry
        pieces = enumerate(self._game.board())
        return {geometry.square_names[square]: geometry.piece(piece) for square, piece in pieces if piece}

    def hand(self, side: Side) -> dict[str, int]:
        return _counts(self._game.tallies()[0], side)

    def pile(self, side: Side) -> dict[str, int]:
        return _counts(self._game.tallies()[1], side)

    def sfen(self) -> str:
        """Return the position as USI spells it."""
        return write_sfen(self._rules, self._setup())

    def fen(self) -> str:
        """Return the position as UCI spells it."""
        return write_fen(self._rules, self._setup())

    def root(self) -> "Board":
        """Return a new board with this game's first position."""
        return Board(self.variant, write_sfen(self._rules, self._start))

    def copy(self) -> "Board":
        twin = Board.__new__(Board)
        twin.__setstate__(self.__getstate__())
        return twin

    __copy__ = copy

    def perft(self, depth: int) -> int:
        """Count the legal move sequences of a length, ignoring repetition and declarations."""
        if not 0 <= depth <= MAX_PERFT_DEPTH:
            raise ValueError(f"a perft depth is from 0 to {MAX_PERFT_DEPTH}")
        return self._game.perft(depth, Signals())

    def __getstate__(self) -> tuple[str, Setup, list[int]]:
        return self.variant, self._start, list(self._codes)

    def __setstate__(self, state: tuple[str, Setup, list[int]]) -> None:
        variant, self._start, codes = state
        self._rules = rules_of(variant)
        self._game = load_game(self._rules, self._start)
        self._codes = []
        for move in self._moves(codes):
            self.push(move)

    def __str__(self) -> str:
        return draw(self._rules, self._setup())

    def __repr__(self) -> str:
        return f"Board({self.variant!r}, {self.sfen()!r})"

    def _setup(self) -> Setup:
        hands, piles = self._game.tallies()
        return Setup(self._game.board(), self._game.side(), hands, piles, self.ply())

    def _moves(self, codes: list[int]) -> list[Move]:
        geometry = self._rules.geometry
        return [Move(geometry, code) for code in codes]

    def _encode(self, move: Move | str) -> int:
        if isinstance(move, str):
            return encode_move(self._rules, self._game, move.strip())
        if not isinstance(move, Move):
            raise TypeError(f"a move is a Move or a str, not {type(move).__name__}")
        if move._geometry.kinds != self._rules.geometry.kinds:
            raise self._illegal(move)
        return move._code

    def _illegal(self, move: Move | str) -> IllegalMoveError:
        return IllegalMoveError(f"illegal move {str(move).strip()} in {self.sfen()}")

    def _outcome(self, verdict: int, reason: str) -> Outcome:
        return Outcome(None if verdict == DRAWN else self.turn if verdict == WON else self.turn.opponent, reason)


def _counts(tally: bytes, side: Side) -> dict[str, int]:
    counts = {kind: tally[side << SIDE_SHIFT | SHOGI_GEOMETRY.pieces[kind]] for kind in HAND_ORDER}
    return {kind: count for kind, count in counts.items() if count}
