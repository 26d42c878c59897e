"""What a client asks of a protocol."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar, NamedTuple

from henka.adapters.engines.game import Game
from henka.adapters.engines.replies import Reply, SearchInfo
from henka.engine import Board, Clock, Limits, Move
from henka.engine.variant import DEFAULT_VARIANT, VARIANTS
from henka.protocol.options import option_key

OnInfo = Callable[[SearchInfo], None]
_OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s+(.*)")
_MOST_OPTIONS = 10_000


class Ping(NamedTuple):
    command: str
    answer: str


class Dialect(ABC):
    """Spells commands for one engine process and reads its lines. It does no input or output itself.

    A method that returns commands takes them to be sent.
    """

    name: ClassVar[str]
    """The value of `proto=`."""
    title: ClassVar[str]
    greeting: ClassVar[tuple[str, ...]]
    greeting_end: ClassVar[str]
    move_word: ClassVar[str]
    """It begins the line that gives a move."""
    no_move: ClassVar[tuple[str, ...]]
    """What a `Reply` may hold when there is no legal move."""
    stop: ClassVar[str]
    """Asks for the move at once."""
    option_kinds: ClassVar[tuple[str, ...]] = ("check", "spin", "combo", "button", "string")
    implied_options: ClassVar[Mapping[str, str]] = {}
    """Engines take these without declaring them. By `option_key`."""
    keeps_game: ClassVar[bool] = False
    """The engine follows the game and ponders by itself, and answers no ping while it thinks."""
    has_byoyomi: ClassVar[bool] = False
    has_declaration: ClassVar[bool] = False
    """It has words to declare and to resign."""
    has_queries: ClassVar[bool] = False
    solves_mating_problems: ClassVar[bool] = False
    tells_result: ClassVar[bool] = False
    prepays_increment = False
    """The mover may spend this move's increment, so its clock is told without it."""

    def __init__(self) -> None:
        self.id_name: str | None = None
        self.declarations: list[str] = []
        """Of options, each as UCI spells it."""
        self.option_types: dict[str, str] = {}
        """For each option, all that follows `type`."""
        self.greeting_pause = math.inf
        """So many seconds of silence end the greeting too."""

    # Spelling.

    def spell_move(self, move: Move) -> str:
        return move.uci()

    def spell_board(self, board: Board) -> str:
        return board.fen()

    # Setting up.

    @abstractmethod
    def hear_greeting(self, line: str) -> bool:
        """Return True at its end."""

    def acknowledgements(self) -> list[str]:
        """Return the answers that the greeting is owed."""
        return []

    @abstractmethod
    def shortcomings(self) -> list[str]:
        """Return what the greeting lacked that managers may need."""

    def declared_name(self, name: str) -> str | None:
        """Return the engine's own spelling of an option's name, if it has that option."""
        if name in self.option_types:
            return name
        return next((known for known in self.option_types if option_key(known) == option_key(name)), None)

    def _declare(self, declaration: str) -> None:
        if len(self.declarations) < _MOST_OPTIONS:
            self.declarations.append(" ".join(declaration.split()))
            if found := _OPTION.match(declaration):
                self.option_types[found[1]] = found[2]

    @abstractmethod
    def variants(self) -> list[str] | None:
        """Return the games on offer: none if it takes any name, and None if it has no way to choose."""

    def games(self) -> list[str]:
        """Return those of our games that the engine offers, or is taken to play if it has no way to choose."""
        if (offered := self.variants()) is None:
            return list(filter(self.implies, VARIANTS)) or [DEFAULT_VARIANT]
        return [name for name in VARIANTS if not offered or name in map(str.lower, offered)]

    @classmethod
    def implies(cls, variant: str) -> bool:
        """Tell whether an engine plays this game without being told to."""
        return False

    @abstractmethod
    def select_variant(self, spelling: str) -> list[str]: ...

    @abstractmethod
    def set_option(self, name: str, value: str) -> list[str]: ...

    def unsupported(self, limits: Limits) -> str | None:
        """Say why the engine cannot be held to these limits."""
        return None

    def caveat(self, limits: Limits) -> str | None:
        """Say how the engine may misread these limits."""
        return None

    def needs_restart(self, limits: Limits) -> bool:
        """Tell whether an earlier search's limit may outlast these."""
        return False

    @abstractmethod
    def ping(self) -> Ping | None:
        """Return None if the engine takes none."""

    @abstractmethod
    def is_complaint(self, line: bytes) -> bool:
        """Tell whether a line refuses a setting."""

    # Playing.

    @abstractmethod
    def new_game(self) -> list[str]: ...

    def game_over(self, side: int, winner: int | None) -> list[str]:
        """`side` is the engine's."""
        return []

    @abstractmethod
    def position(self, game: Game) -> list[str]:
        """Return the commands that bring an idle engine to a game's last position, and leave it idle."""

    @abstractmethod
    def go(self, limits: Limits, mover: int, opponent: Clock | None = None) -> list[str]:
        """Return the commands that set a search's limits. `opponent` is shown with the mover's clock if it has none."""

    @abstractmethod
    def whose_clock(self) -> str:
        """Say how the two clocks are told apart."""

    @abstractmethod
    def request(self, game: Game, limits: Limits, opponent: Clock | None = None, expected: Move | None = None) -> bytes:
        """Return all that starts a search; with `expected`, one that ponders on that move of the opponent."""

    @abstractmethod
    def hear(self, line: bytes, on_info: OnInfo | None = None) -> Reply | None:
        """Take in a line of the latest search. Raise `EngineFaultError` if it is a fault in itself."""

    def refusal(self, line: bytes) -> str | None:
        """Return the cause, if a line tells that the search is not the one that was asked for."""
        return None
