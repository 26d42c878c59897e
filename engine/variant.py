"""The `Variant` interface, through which all other code learns about a game, and the registry of the games."""

import functools
import importlib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from .core import Game, MoveTable
from .core.constants import (
    ANY_KIND,
    ANY_SIDE,
    DEFINES,
    NO_SQUARE,
    ORIGIN_SHIFT,
    PIECE_SHIFT,
    PIECES,
    PROMOTES,
    SECOND_SIDE,
)
from .errors import InvalidMoveError, InvalidPositionError
from .moves import Move, move_table
from .notation import (
    EMPTY_TALLY,
    Setup,
    parse_fen_counters,
    parse_side,
    refuse_extra,
    write_fen_tail,
)
from .pieces import Geometry, Piece, Side
from .text import quoted, without_marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .board import Board
    from .diagrams.look import Look
    from .games.more10.tablebase import Tablebase
    from .mate import MateRequest, MateResult
    from .searching.deepening import TablebasePlayer
    from .searching.skill import Skill

__all__ = ["ENTERING_KING_RULES", "VARIANTS", "handicaps"]

# Each is a folder of games/, whose module `variant` has a `VARIANT`. The first is the default.
VARIANTS = ("bario", "more10", "shogi")
DEFAULT_VARIANT = VARIANTS[0]

NO_ENTERING_KING = "NoEnteringKing"
DEFAULT_ENTERING_KING_RULE = "CSARule27"
ENTERING_KING_RULES = (NO_ENTERING_KING, "CSARule24", "CSARule24H", DEFAULT_ENTERING_KING_RULE, "CSARule27H")


class XboardSetup(NamedTuple):
    """What XBoard must be told of a game that it does not know."""

    letters: str
    """For each of XBoard's own piece images in turn, the letter of the piece that wears it."""
    parent: str
    files: int
    """More than the board has, if it is padded."""
    start: str
    moves: Mapping[str, str]
    """By kind, in XBetza. They only draw hints: the engine is the judge of legality."""


Step = tuple[int, int]
"""So many files to the right and so many ranks forward."""


class PieceGuide(NamedTuple):
    steps: dict[str, list[Step]]
    """By kind, where it can go on an empty board."""
    captures: dict[str, list[str]]
    """By kind, the enemy kinds that it captures. Empty if every piece captures every other."""


class Variant:
    """Parses, validates, spells and describes one game. The defaults suit a game of a board alone, spelled as a FEN."""

    name: str
    title: str
    number: int
    """By which the core knows it."""
    geometry: Geometry
    start: str
    piece_names: Mapping[str, str]
    """By kind, in the order in which a guide lists them."""
    bench_positions: tuple[str, ...] = ("startpos",)
    bench_depth = 8

    side_names = ("White", "Black")
    hand_kinds = ""
    pile_kinds = ""
    new_kinds = ""
    """Those that a move can name for its piece to become."""
    has_promotion = False
    handicaps: Mapping[str, str] = {}
    repetition_limit = 3
    """A position that stands so many times ends the game."""
    has_sfen = False
    is_usi_default = False
    """Whether a USI engine plays it without being told to."""
    xboard: XboardSetup | None = None

    max_plies = 512
    """The length at which a match draws a game, unless told otherwise. 0 is no limit."""
    opening_plies = 8
    """How many random moves make an opening."""

    unscaled_lead = 600
    """The score that wins 73% of the points, by the hand-written evaluation or a network that names no lead."""
    draw_chance = 0.0
    """Of a level game."""

    has_network = False
    has_mate_solver = False
    has_tablebase = False

    def __init__(self) -> None:
        self.moves: MoveTable = move_table(self.geometry)
        self._patterns: dict[str, int] = {}

    @property
    def files(self) -> str:
        """As the game's players name them, from the first player's left."""
        names = self.geometry.usi_square_names or self.geometry.square_names
        return "".join(names[square][0] for square in self.geometry.rows[0])

    @property
    def ranks(self) -> str:
        """From the far side."""
        names = self.geometry.usi_square_names or self.geometry.square_names
        return "".join(names[row[0]][1] for row in self.geometry.rows)

    def shipped_file(self, name: str) -> str:
        """Return the path of a file in the game's folder."""
        return os.path.join(os.path.dirname(__file__), "games", self.name, name)

    def square(self, name: str) -> int:
        """Return the core's number for a square in either spelling."""
        try:
            return self.geometry.squares[name]
        except KeyError:
            raise ValueError(f"{quoted(str(name))} is not a square of {self.name}") from None

    def usi_square(self, square: str) -> str:
        """Respell a square as USI does."""
        names = self.geometry.usi_square_names or self.geometry.square_names
        return names[self.geometry.squares[square]]

    # Positions.

    def read_position(self, text: str) -> Setup:
        """Raise InvalidPositionError, which names the cause, unless the text spells a position that can occur."""
        setup = self.read_fields(without_marks(text).split())
        self._explain_refusal(setup)
        return setup

    def read_fields(self, fields: list[str]) -> Setup:
        """Some faults are left for `load` to find."""
        if not fields:
            raise InvalidPositionError("the position is empty")
        if fields[0] == "startpos":
            refuse_extra(fields[1:])
            return self._start_setup
        setup = self._parse(fields)
        self._validate(setup)
        return setup

    @functools.cached_property
    def _start_setup(self) -> Setup:
        return self.read_position(self.start)

    def _parse(self, fields: list[str]) -> Setup:
        board = self.geometry.fields.read_board(self.name, fields[0])
        side = parse_side(fields, "wb")
        move_number, extra = parse_fen_counters(fields[2:])
        refuse_extra(extra)
        return Setup(board, side, EMPTY_TALLY, EMPTY_TALLY, 2 * (move_number - 1) + side)

    def _validate(self, setup: Setup) -> None:
        """Raise InvalidPositionError if the position cannot occur."""

    def _explain_refusal(self, setup: Setup) -> None:
        """The same, for faults that the core finds too. So a board that the core accepts is spared the time."""

    def load(self, setup: Setup) -> Game:
        try:
            game: Game = Game(self.number, setup.board, setup.side, setup.hands, setup.piles)
        except ValueError as fault:
            self._explain_refusal(setup)
            # Only the core can tell that the side not to move is in check.
            raise InvalidPositionError(str(fault)) from None
        return game

    def fen(self, setup: Setup) -> str:
        return f"{self.geometry.fields.write_board(setup.board)} {write_fen_tail(setup)}"

    def sfen(self, setup: Setup) -> str:
        return self.fen(setup)

    def compose(
        self,
        pieces: Mapping[str, Piece],
        turn: Side,
        hands: Sequence[Mapping[str, int]] = (),
        piles: Sequence[Mapping[str, int]] = (),
    ) -> str:
        """Spell a position from its parts, whether or not it can occur. Raise LookupError for an unknown part."""
        numbers = self.geometry.pieces

        def tally(counts: Sequence[Mapping[str, int]]) -> bytes:
            held = {numbers[kind] + side * SECOND_SIDE: each[kind] for side, each in enumerate(counts) for kind in each}
            return bytes(held.get(piece, 0) for piece in range(PIECES))

        board = bytearray(len(self.geometry.square_names))
        for square, (side, kind) in pieces.items():
            board[self.geometry.squares[square]] = numbers[kind] + side * SECOND_SIDE
        return self.sfen(Setup(bytes(board), turn, tally(hands), tally(piles), 0))

    def at_move_one(self, position: str) -> str:
        """Respell a position in USI's way, as the first of a game."""
        return self.sfen(self.read_position(position)._replace(ply=0))

    def resembles(self, position: str) -> bool:
        """Tell whether a text, valid or not, looks more like a position of this game than of another."""
        return position.count("/") == len(self.geometry.rows) - 1

    def diagram(self, setup: Setup) -> list[str]:
        """UCI's coordinates stand below and to the left."""
        rows, symbols = self.geometry.rows, self.geometry.symbols
        cells = ["".join(f"{symbols.get(setup.board[square], '.'):>3}" for square in row) for row in rows]
        files = "".join(f"{self.geometry.square_names[square][0]:>3}" for square in rows[0])
        return [*(f"{len(rows) - index} {row}" for index, row in enumerate(cells)), f"  {files}"]

    def look(self, *, kanji: bool) -> "Look":
        """Return how an SVG diagram shows the pieces."""
        from .diagrams.look import Look

        return Look(kanji=kanji)

    # Moves.

    def move_pattern(self, text: str) -> int:
        """Return the core's pattern for a move in either spelling. It fits one legal move, or none."""
        if (pattern := self._patterns.get(text)) is None:
            pattern = self._patterns[text] = self._parse_move(text)
        return pattern

    def _parse_move(self, text: str) -> int:
        squares, pieces = self.geometry.squares, self.geometry.pieces
        origin, destination, suffix = squares.get(text[:2]), squares.get(text[2:4]), text[4:]
        if destination is not None and origin is not None:
            path = origin << ORIGIN_SHIFT | destination | ANY_SIDE
            if not suffix or (suffix == "=" and self.has_promotion):
                return path | ANY_KIND
            if suffix == "+" and self.has_promotion:
                return path | ANY_KIND | PROMOTES
            if len(suffix) == 1 and suffix in self.new_kinds + self.new_kinds.lower():
                return path | pieces[suffix.upper()] << PIECE_SHIFT | DEFINES
        elif destination is not None and not suffix and text[1] in "*@" and text[0] in self._droppable:
            return NO_SQUARE << ORIGIN_SHIFT | destination | ANY_SIDE | pieces[text[0]] << PIECE_SHIFT
        raise InvalidMoveError(f"{quoted(text)} is not a {self.name} move")

    @property
    def _droppable(self) -> str:
        return self.hand_kinds

    def uci_spelling(self, move: str) -> str:
        """Respell a well-formed USI move without its position."""
        names, squares = self.geometry.square_names, self.geometry.squares
        origin = names[squares[move[:2]]] if move[:2] in squares else move[0] + "@"
        return f"{origin}{names[squares[move[2:4]]]}{move[4:].lower()}"

    def causes_reset(self, board: "Board", move: Move) -> bool:
        return False

    def checking_tiles(self, board: "Board", checker: str) -> list[str]:
        """Return the tiles by which the piece on a square gives check, if it is a blank."""
        return []

    def declaration_bonuses(self, game: Game, rule: str) -> tuple[int, int] | None:
        """Return the points that a rule adds to each side's under CSARule27, or None if nobody may declare."""
        if rule not in ENTERING_KING_RULES:
            raise ValueError(f"unknown rule {quoted(str(rule))}: choose from {', '.join(ENTERING_KING_RULES)}")
        return None if rule == NO_ENTERING_KING else self._declaration_bonuses(game, rule)

    def _declaration_bonuses(self, game: Game, rule: str) -> tuple[int, int] | None:
        return None

    def repetition_reason(self, is_draw: bool) -> str:
        return "repetition"

    def piece_guide(self) -> PieceGuide:
        """Ask the rules how each piece moves, from every square of a board that is otherwise empty."""
        places = {
            square: (file, -rank) for rank, row in enumerate(self.geometry.rows) for file, square in enumerate(row)
        }
        steps = {}
        for kind in self.piece_names:
            paths = {
                path
                for origin in self._guide_origins()
                for path in self._paths({origin: Piece(Side.FIRST, kind)}, origin)
            }
            steps[kind] = sorted({(places[to][0] - places[at][0], places[to][1] - places[at][1]) for at, to in paths})
        return PieceGuide(steps, {})

    def _guide_origins(self) -> list[str]:
        return list(self.geometry.square_names.values())

    def _paths(self, pieces: Mapping[str, Piece], origin: str) -> set[tuple[int, int]]:
        """Return the origin and destination of each of the first player's moves from a square of a made-up position."""
        moves = self.load(self.read_position(self.compose(pieces, Side.FIRST))).legal_moves()
        square = self.geometry.squares[origin]
        return {(square, move & 255) for move in moves if move >> ORIGIN_SHIFT & 255 == square}

    # Actions. Trained models depend on their numbers, so the order of a released game's classes never changes.

    def direction(self, step: Step) -> Step:
        """Steps may share a direction if two pieces can never take them to one square."""
        return step

    def directions(self, kinds: Iterable[str]) -> list[Step]:
        steps = self.piece_guide().steps
        return sorted({self.direction(step) for kind in kinds for step in steps[kind]})

    def move_classes(self) -> list[tuple[Step | None, str]]:
        """List what tells apart the moves to one square: a direction, or None for a drop, and "", "+" or a kind."""
        directions = self.directions(self.piece_names)
        return [(direction, kind) for kind in ("", *self.new_kinds) for direction in directions]

    # What a game has only if its flag above says so.

    def solve_mate(self, request: "MateRequest") -> "MateResult":
        raise ValueError(f"{self.title} has no mating problems")

    def skill(self, level: int) -> "Skill":
        """Return how a level below full strength plays."""
        from .searching.skill import SKILLS

        return SKILLS[level]

    def tablebase(self) -> "Tablebase":
        """Return the one in the user's cache, which may not have been built."""
        raise ValueError(f"{self.title} has no tablebase")

    def tablebase_player(self, folder: str) -> "TablebasePlayer":
        """An empty name means the user's cache."""
        raise ValueError(f"{self.title} has no tablebase")

    def open_position_test(self) -> "Callable[[Board], bool]":
        """Return a test for what the user's tablebase leaves undecided. Raise TablebaseError if it is not built."""
        raise ValueError(f"{self.title} has no tablebase")


def get_variant(name: str) -> Variant:
    if name not in VARIANTS:
        raise ValueError(f"unknown game {quoted(str(name))}: choose from {', '.join(VARIANTS)}")
    return _load_variant(name)


@functools.cache
def _load_variant(name: str) -> Variant:
    variant: Variant = importlib.import_module(f"{__package__}.games.{name}.variant").VARIANT
    return variant


def handicaps(variant: str) -> dict[str, str]:
    """Return a game's handicap positions by name."""
    return dict(get_variant(variant).handicaps)


def likeliest_variants(position: str, preferred: str) -> list[str]:
    """Return every game's name: first those that a position's text resembles, and among equals `preferred`."""
    return sorted(VARIANTS, key=lambda name: (not get_variant(name).resembles(position), name != preferred))
