"""A game in progress: the library's view of the rules."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from .core import Signals
from .core.constants import (
    ANY_FLAGS,
    ANY_KIND,
    ANY_ORIGIN,
    ANY_SIDE,
    DRAWN,
    MAX_GAME_PLIES,
    MAX_PERFT_DEPTH,
    NO_MOVE,
    SIDE_SHIFT,
    WON,
)
from .errors import IllegalMoveError, InvalidMoveError, InvalidPositionError
from .interruption import interruptibly
from .moves import LegalMoves, Move
from .network import LoadedNetwork, in_centipawns, shipped_network
from .notation import Setup, split_game
from .pieces import SIDES, Piece, Side
from .variant import DEFAULT_ENTERING_KING_RULE, DEFAULT_VARIANT, Variant, get_variant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Record

__all__ = ["Board", "Outcome"]

# A count this shallow is over before anyone could interrupt it.
QUICK_PERFT_DEPTH = 3
_FROM_ANYWHERE = ANY_ORIGIN | ANY_SIDE | ANY_KIND | ANY_FLAGS


class Outcome(NamedTuple):
    """How a game ended. `winner` is None for a draw."""

    winner: Side | None
    reason: str

    def result(self) -> str:
        return "1/2-1/2" if self.winner is None else "0-1" if self.winner else "1-0"


class Board:
    """A position of one of the games, with the moves that led to it."""

    def __init__(self, variant: str = DEFAULT_VARIANT, position: str | None = None) -> None:
        """`position` is an SFEN, a FEN or "startpos", which None means too. It may be a whole `position` command."""
        if position is None:
            position = "startpos"
        elif not isinstance(position, str):
            raise TypeError(f"a position is a str, not {type(position).__name__}")
        rules = get_variant(variant)
        fields, moves = split_game(position)
        self._begin(rules, rules.read_fields(fields))
        try:
            for move in moves:
                # A subclass is not ready for its own `push` yet.
                Board.push(self, move)
        except (InvalidMoveError, IllegalMoveError) as fault:
            raise InvalidPositionError(f"move {self._game.plies() + 1}: {fault}") from None

    def _begin(self, variant: Variant, start: Setup) -> None:
        self._variant, self._geometry, self._table = variant, variant.geometry, variant.moves
        self._start = start
        self._game = variant.load(start)

    @property
    def variant(self) -> str:
        return self._variant.name

    @property
    def turn(self) -> Side:
        return SIDES[self._game.side()]

    @property
    def key(self) -> int:
        """A 64-bit hash of the board, hands, piles and side to move."""
        return self._game.key()

    @property
    def legal_moves(self) -> list[Move]:
        """The moves that the position allows, whether or not a repetition has ended the game."""
        return self._table.legal_moves(self._game)  # type: ignore[no-any-return]

    @property
    def move_stack(self) -> list[Move]:
        return self._moves(self._game.played())

    def legal_moves_to(self, square: str) -> list[Move]:
        return LegalMoves(self._moves(self._game.matching(self._variant.square(square) | _FROM_ANYWHERE)))

    def ply(self) -> int:
        """Return how many half-moves the game has had, those before its first position included."""
        return self._start.ply + self._game.plies()

    def parse_move(self, text: str) -> Move:
        """Return the legal move that `text` spells, in USI's way or UCI's."""
        return self._move(self._legal_code(text))

    def is_legal(self, move: Move | str) -> bool:
        """A text that spells no move is not legal."""
        try:
            return self._game.find(self._pattern(move)) != NO_MOVE
        except (InvalidMoveError, IllegalMoveError):
            return False

    def push(self, move: Move | str) -> None:
        is_own = type(move) is Move and move._geometry is self._geometry
        if not self._game.push(move._code if is_own else self._pattern(move)):  # type: ignore[union-attr]
            if self._game.plies() >= MAX_GAME_PLIES:
                raise IllegalMoveError(f"a game holds at most {MAX_GAME_PLIES} plies")
            raise self._illegal(move)

    def pop(self) -> Move:
        """Take back the last move and return it. Raise IndexError if there is none."""
        if not self._game.plies():
            raise IndexError("no move to take back")
        return self._move(self._game.pop())

    def peek(self) -> Move | None:
        """Return the last move, if there is one."""
        plies = self._game.plies()
        return self._move(*self._game.played(plies - 1)) if plies else None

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
        return self._square_names(self._game.checkers())

    def attackers(self, side: Side, square: str) -> list[str]:
        """Return the UCI names of the squares from which a side's pieces attack a square, pinned or not."""
        return self._square_names(self._game.attackers(Side(side), self._variant.square(square)))

    def gives_check(self, move: Move | str) -> bool:
        """Tell whether a legal move leaves the opponent in check, by discovery or by a reset too."""
        return self._game.gives_check(self._legal_code(move))

    def evaluate(self) -> int:
        """Return the engine's score without a search, in centipawns for the side to move."""
        return self._evaluate_by(shipped_network(self.variant) if self._variant.has_network else None)

    def _evaluate_by(self, network: LoadedNetwork | None) -> int:
        return in_centipawns(self._game.evaluate(network and network.weights), network)

    def can_declare(self, rule: str = DEFAULT_ENTERING_KING_RULE) -> bool:
        """Tell whether the side to move may claim the win by declaration, under one of ENTERING_KING_RULES."""
        bonuses = self._variant.declaration_bonuses(self._game, rule)
        return bonuses is not None and self._game.can_declare(bonuses[self._game.side()])

    def repetitions(self) -> int:
        """Return how many times this position has stood, this time included."""
        return self._game.occurrences()

    def is_capture(self, move: Move | str) -> bool:
        return self._game.piece(self._legal_code(move) & 255) != 0

    def causes_reset(self, move: Move | str) -> bool:
        """Tell whether a legal move sets off Bario's reset and so turns at least one double into a blank."""
        return self._variant.causes_reset(self, self._move(self._legal_code(move)))

    def piece_at(self, square: str) -> Piece | None:
        """The square may have either spelling."""
        return self._geometry.numbered.get(self._game.piece(self._variant.square(square)))

    def piece_map(self) -> dict[str, Piece]:
        """Return the pieces on the board by the UCI names of their squares."""
        geometry = self._geometry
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

    def readable(self, move: Move | str) -> str:
        """Spell a legal move with its piece, as in P7g-7f, B8hx2b+, G*5b and U2h-7h=R. `read_move` reads that."""
        move, name = self._move(self._legal_code(move)), self._variant.usi_square
        if not (origin := move.from_square) or not (piece := self.piece_at(origin)):
            return move.usi()
        change = "+" if move.promotion else f"={move.becomes}" if move.becomes else ""
        return f"{piece.kind}{name(origin)}{'x' if self.is_capture(move) else '-'}{name(move.to_square)}{change}"

    def japanese(self, move: Move | str) -> str:
        """Spell a legal shogi move as KI2 does."""
        from .records import japanese_move

        return japanese_move(self, move)

    def record(self) -> "Record":
        """Return the game so far, with its outcome if it has one."""
        from .records import Ending, Ply, Record

        plies, outcome = [Ply(move.usi()) for move in self.move_stack], self.outcome()
        ending = Ending(outcome.result(), outcome.reason) if outcome else Ending()
        return Record(plies, variant=self.variant, start=self._variant.sfen(self._start), ending=ending)

    def svg(
        self,
        *,
        flipped: bool = False,
        arrows: Iterable[Move | str | tuple[str, str]] = (),
        squares: Iterable[str] = (),
        names: Sequence[str] = ("", ""),
        caption: str = "",
        kanji: bool = False,
        size: float | None = None,
    ) -> str:
        """Return a diagram with the hands, the piles, the last move and any check.

        An arrow is a move, legal or not, or a pair of squares. `squares` are tinted, `names` are the players',
        `kanji` needs a Japanese font, and `size` is the width in pixels.
        """
        from .diagrams.picture import draw_position

        return draw_position(
            self._variant,
            self._setup(),
            last_move=self.peek(),
            checkers=self._game.checkers(),
            flipped=flipped,
            arrows=arrows,
            squares=squares,
            names=names,
            caption=caption,
            kanji=kanji,
            size=size,
        )

    def _repr_svg_(self) -> str:
        """A notebook shows this."""
        return self.svg()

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
        return self.variant, self._start, self._game.played()

    def __setstate__(self, state: tuple[str, Setup, list[int]]) -> None:
        variant, start, codes = state
        self._begin(get_variant(variant), start)
        if (played := self._game.push_all(codes)) < len(codes):
            raise self._illegal(self._move(codes[played]))

    def __eq__(self, other: object) -> bool:
        """Boards are equal if their games and SFENs are, whatever moves led there. So a board has no hash."""
        if not isinstance(other, Board):
            return NotImplemented
        return self._variant is other._variant and self._setup() == other._setup()

    def __str__(self) -> str:
        return "\n".join(self._variant.diagram(self._setup()))

    def __repr__(self) -> str:
        return f"Board({self.variant!r}, {self.sfen()!r})"

    def _setup(self) -> Setup:
        return tuple.__new__(Setup, self._game.parts(self._start.ply))

    def _square_names(self, squares: list[int]) -> list[str]:
        names = self._geometry.square_names
        return [names[square] for square in squares]

    def _counts(self, tally: bytes, side: Side) -> dict[str, int]:
        pieces = self._geometry.pieces
        counts = {kind: tally[Side(side) << SIDE_SHIFT | pieces[kind]] for kind in self._variant.hand_kinds}
        return {kind: count for kind, count in counts.items() if count}

    def _move(self, code: int) -> Move:
        move: Move = self._table.move(code)
        return move

    def _moves(self, codes: list[int]) -> list[Move]:
        return list(map(self._table.move, codes))

    def _legal_code(self, move: Move | str) -> int:
        if code := self._game.find(self._pattern(move)):
            return code
        raise self._illegal(move)

    def _pattern(self, move: Move | str) -> int:
        if isinstance(move, str):
            return self._variant.move_pattern(move.strip())
        if not isinstance(move, Move):
            raise TypeError(f"a move is a Move or a str, not {type(move).__name__}")
        if move._geometry.kinds != self._geometry.kinds:
            raise self._illegal(move)
        return move._code

    def _illegal(self, move: Move | str) -> IllegalMoveError:
        return IllegalMoveError(f"illegal move {str(move).strip()} in {self.sfen()}")

    def _outcome(self, verdict: int, reason: str) -> Outcome:
        return Outcome(None if verdict == DRAWN else self.turn if verdict == WON else self.turn.opponent, reason)
