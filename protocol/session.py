"""What the engine remembers between commands, in any protocol."""

import contextlib
import os
from collections.abc import Callable
from typing import Protocol

from henka.engine import Analysis, Board, IllegalMoveError, InvalidMoveError, Limits, Outcome, Score, SearchControl
from henka.engine.errors import DamagedTablebaseError, MissingTablebaseError, TablebaseError
from henka.engine.facade import MAX_GAME_PLIES, Engine, core_score
from henka.engine.variant import DEFAULT_ENTERING_KING_RULE, NO_ENTERING_KING, get_variant

from .own_book import OwnBook
from .scheduler import Scheduler, describe_fault
from .streams import Output


class Voice(Protocol):
    """How the protocol in use says what the session has to tell."""

    @property
    def declares(self) -> bool:
        """Whether the engine claims its own wins, and leaves every other ending to the manager."""

    def error_line(self, cause: str) -> str: ...
    def news_line(self, news: str) -> str: ...


class Session:
    voice: Voice

    def __init__(self, variant: str, output: Output, *, is_strict: bool = False) -> None:
        self.output = output
        self.is_strict = is_strict
        self.scheduler = Scheduler(self.complain)
        self.engine = Engine()
        self.engine.on_tablebase_fault = self._tell_of_tablebase
        self.variant = variant
        self.suggests_ponder_move = False
        self.chosen_rule: str | None = None
        self.increment_follows_move = False
        self.resign_value = 0
        self.shows_wdl = False
        self.book = OwnBook()
        self._told: set[str] = set()
        self._evaluation_told = ""
        self._board: Board | None = Board(variant)
        # How the board was last set, so that a game that has grown by a move is not replayed.
        self._start: str | None = None
        self._moves: list[str] = []

    def tell(self, news: str) -> None:
        self.output.say(self.voice.news_line(news))

    def complain(self, cause: str) -> None:
        self.refuse(self.voice.error_line(cause))

    def refuse(self, line: str) -> None:
        """Say that a command has failed. In a strict session that is the end."""
        self.output.say(line)
        if self.is_strict:
            with contextlib.suppress(OSError):
                os.write(2, f"henka: stopped by --strict: {line}\n".encode(errors="replace"))
            os._exit(1)

    @property
    def default_rule(self) -> str:
        return DEFAULT_ENTERING_KING_RULE if self.voice.declares else NO_ENTERING_KING

    def outcome(self) -> Outcome | None:
        """Return how the game has ended. Where the engine tells the result, its options can end a game too."""
        board = self.board
        if (outcome := board.outcome()) or self.voice.declares:
            return outcome
        if 0 < self.engine.max_plies <= board.ply():
            return Outcome(None, "max-plies")
        return Outcome(board.turn, "declaration") if board.can_declare(self.chosen_rule or self.default_rule) else None

    def search(
        self, limits: Limits, report: Callable[[Analysis], None], control: SearchControl, *, is_analysis: bool = False
    ) -> Analysis:
        """Return the best line. Whatever goes wrong is told, and a position that has moves still gets one."""
        board, engine, threads = self.board, self.engine, self.engine.threads
        best_so_far: Analysis | None = None

        def note(line: Analysis) -> None:
            nonlocal best_so_far
            best_so_far = line if line.multipv == 1 else best_so_far
            report(line)

        try:
            engine.entering_king_rule = self.chosen_rule or self.default_rule
            engine.breaks_stand_offs = not is_analysis
            if not is_analysis and (line := self._book_line(limits)):
                self.tell("book move")
                note(line)
                return line
            self._tell_of_evaluation()
            return engine.search(board, limits, report=note, control=control)
        except Exception as fault:
            self.complain(describe_fault(fault))
            return best_so_far or Analysis(Score(cp=0), pv=(*limits.moves, *board.legal_moves)[:1])
        finally:
            if engine.threads < threads:
                self.tell(f"memory is too short for {threads} threads, so Threads is now {engine.threads}")

    def _book_line(self, limits: Limits) -> Analysis | None:
        try:
            if self.book.is_on and not self.board.can_declare(self.engine.entering_king_rule):
                return self.book.line(self.board, limits, self.engine.dice())
        except ValueError as fault:
            self.complain(str(fault))
        return None

    def would_resign(self, best: Analysis) -> bool:
        score = self.engine.best_drawn_from or best.score
        return bool(self.resign_value and best.nodes) and core_score(score) <= -self.resign_value

    def _tell_of_evaluation(self) -> None:
        if not get_variant(self.variant).has_network:
            return
        network = self.engine.network_for(self.variant)
        news = f"network {network.name} ({network.checksum})" if network else "no network: the evaluation is by rules"
        if news != self._evaluation_told:
            self._evaluation_told = news
            self.tell(news)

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
        """A fault is told and not raised, since the manager waits for its answer."""
        try:
            self.engine.prepare(self.variant, is_idle=self.scheduler.is_idle())
            if self.scheduler.is_idle():
                self.book.prepare(self.variant)
        except Exception as fault:
            self.complain(describe_fault(fault))

    def _tell_of_tablebase(self, fault: TablebaseError) -> None:
        folder = self.engine.tablebase_folder
        command = f"henka solve --folder {folder}" if folder else "henka solve"
        news = f"{fault}, so playing by search"
        if isinstance(fault, DamagedTablebaseError):
            news += f"; `{command}` rebuilds it"
        elif isinstance(fault, MissingTablebaseError):
            news = f"no MORE10 tablebase, so playing by search; `{command}` builds it"
        if news not in self._told:
            self._told.add(news)
            self.tell(news)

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
