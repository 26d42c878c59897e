"""What the engine remembers between commands, in any protocol."""

from collections.abc import Callable

from henka.engine import Board, IllegalMoveError, InvalidMoveError
from henka.engine.errors import MissingTablebaseError, TablebaseError
from henka.engine.facade import MAX_GAME_PLIES, Engine

from .scheduler import Scheduler
from .streams import Output


class Session:
    def __init__(self, variant: str, output: Output, scheduler: Scheduler) -> None:
        self.output = output
        self.scheduler = scheduler
        self.engine = Engine()
        self.engine.on_tablebase_fault = self._tell_of_tablebase
        self.tell_news: Callable[[str], None] = lambda _: None
        self.variant = variant
        self.suggests_ponder_move = False
        self._told: set[str] = set()
        self._board: Board | None = Board(variant)
        # How the board was last set, so that a game that has grown by a move is not replayed.
        self._start: str | None = None
        self._moves: list[str] = []

    @property
    def board(self) -> Board:
        if self._board is None:
            raise ValueError("there is no position: the last one was refused")
        return self._board

    def has_position(self) -> bool:
        return self._board is not None

    def set_variant(self, variant: str) -> None:
        if variant != self.variant:
            self.variant = variant
            self.engine.clear()
            self.forget_position()
            self.set_position("startpos", [])

    def choose_network(self, path: str | None) -> None:
        self.engine.load_network(path)
        self.check_network()

    def check_network(self) -> None:
        """Refuse a network of another game. It stays loaded for its own, since a GUI may name the game later."""
        network = self.engine.chosen_network
        if network and network.variant != self.variant:
            raise ValueError(f"{network.name} is a network for {network.variant}, so it is not used in {self.variant}")

    def get_ready(self) -> None:
        self.engine.prepare(self.variant, is_idle=self.scheduler.is_idle())

    def _tell_of_tablebase(self, fault: TablebaseError) -> None:
        folder = self.engine.tablebase_folder
        command = f"henka solve --folder {folder}" if folder else "henka solve"
        news = f"{fault}, so playing by search; `{command}` rebuilds it"
        if isinstance(fault, MissingTablebaseError):
            news = f"no MORE10 table, so playing by search; `{command}` builds it"
        if news not in self._told:
            self._told.add(news)
            self.tell_news(news)

    def forget_position(self) -> None:
        self._board = None

    def set_position(self, start: str, moves: list[str]) -> None:
        """Set up a game. If it is refused, no position remains."""
        board, self._board = self._board, None
        if len(moves) > MAX_GAME_PLIES:
            raise ValueError(f"a game holds at most {MAX_GAME_PLIES} plies, and this one has {len(moves)}")
        played = len(self._moves)
        if board is None or start != self._start or moves[:played] != self._moves:
            board, played = Board(self.variant, start), 0
        for number, move in enumerate(moves[played:], played + 1):
            try:
                board.push(move)
            except (IllegalMoveError, InvalidMoveError) as fault:
                raise ValueError(f"move {number} of the list: {fault}") from None
        self._board, self._start, self._moves = board, start, moves

    def play(self, move: str) -> None:
        self.board.push(move)
        self._moves = [*self._moves, move]

    def take_back(self, plies: int) -> None:
        if len(self.board.move_stack) < plies:
            raise ValueError("no move to take back")
        for _ in range(plies):
            self.board.pop()
        self._moves = self._moves[:-plies]
