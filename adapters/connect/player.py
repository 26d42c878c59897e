"""The engine that plays on the server, started anew whenever it has failed."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

from henka.adapters.common.errors import CommandError
from henka.adapters.engines.client import TALKING_FACTOR
from henka.adapters.engines.errors import EngineFaultError
from henka.adapters.engines.game import Game
from henka.adapters.engines.process import Listener
from henka.adapters.engines.replies import Reply
from henka.adapters.entrants.entrant import Entrant
from henka.adapters.match.game.clock import Clock as MatchClock
from henka.adapters.match.players.client import PlayerClient
from henka.adapters.match.players.player import failed_start
from henka.adapters.match.settings import Rules
from henka.engine import Board, Clock, Limits, Move
from henka.engine.records.movement import SHOGI

# For a move, if neither the server nor the user sets a limit.
UNTIMED_MILLISECONDS = 10_000
_QUIT_PATIENCE = 1.0  # seconds


class Player:
    """Starting raises `CommandError`. Searching raises `EngineFaultError`, after which `restart` is due."""

    def __init__(self, entrant: Entrant, say: Callable[[str], None], listener: Listener | None) -> None:
        self.name = entrant.settings.name
        self._entrant, self._say, self._listener = entrant, say, listener
        self._rules = Rules(SHOGI)
        self._warned: set[str] = set()
        self._expected: Move | None = None  # while it ponders
        self._is_searching = False
        self._client = self._start()

    def begin_game(self, root: Board, rules: Rules) -> None:
        # What befell the engine since its last game is no part of this one.
        with contextlib.suppress(EngineFaultError):
            if self._client.process.alive:
                self._begin_game(root, rules)
                return
        self._rules = rules
        self.restart(root)

    def restart(self, root: Board) -> None:
        self._client.process.close()
        self._client = self._start()
        try:
            self._begin_game(root, self._rules)
        except EngineFaultError as fault:
            raise CommandError(failed_start(self._client, fault)) from None

    def end_game(self, side: int, winner: int | None, is_decided: bool) -> None:
        try:
            self.abandon()
            if is_decided:
                self._client.game_over(side, winner)
            if self._client.settings.restart:
                self.close()
        except EngineFaultError:
            self._client.process.close()

    def close(self) -> None:
        self._client.process.close(_QUIT_PATIENCE)

    def ponder(self, game: Game, expected: Move | None, clock: Clock | None, opponent: Clock | None) -> None:
        if expected and self._client.settings.ponders:
            self._expected, self._is_searching = expected, True
            self._client.ponder(game, expected, self._limits(clock), opponent)

    def hear_pondering(self) -> None:
        if self._client.settings.ponders:
            self._client.hear_pondering()

    def hits(self, game: Game) -> bool:
        """Start the clock, if it has pondered on the move that came."""
        expected, self._expected = self._expected, None
        if is_hit := expected is not None and game.moves[-1] == expected:
            self._client.ponder_hit()
        return is_hit

    def go(self, game: Game, clock: Clock | None, opponent: Clock | None) -> None:
        self._is_searching = True
        self._client.go(game, self._limits(clock), opponent)

    def poll(self, until: float) -> Reply | None:
        reply = self._client.poll(until)
        self._is_searching = reply is None
        return reply

    def stop(self) -> None:
        self._client.stop()

    def abandon(self, timeout: float | None = None) -> None:
        was_searching, self._is_searching, self._expected = self._is_searching, False, None
        if was_searching:
            self._client.abandon(timeout)

    def is_overdue(self, seconds: float) -> bool:
        """Tell whether a search that no clock limits has taken too long."""
        return seconds > self._client.timeouts.silence * TALKING_FACTOR

    def _limits(self, clock: Clock | None) -> Limits:
        limits = MatchClock(self._client.settings.limit).limits()._replace(clock=clock)
        return limits if any(limits) else Limits(movetime=UNTIMED_MILLISECONDS)

    def _start(self) -> PlayerClient:
        client = self._client = self._entrant.launch(self._listener)
        self._expected, self._is_searching, dialect = None, False, client.dialect
        try:
            client.greet()
            if not (dialect.declared_name("Ponder") or "ponder" in dialect.implied_options):
                client.settings = replace(client.settings, ponders=False)
            if cause := dialect.unsupported(self._limits(Clock())):
                raise EngineFaultError("crash", cause)
            client.configure(self._rules)
        except EngineFaultError as fault:
            raise CommandError(failed_start(client, fault)) from None
        # Its own options are the user's to mend. The server's terms are not, so those get a warning.
        if client.refusals and self._rules == Rules(SHOGI):
            raise CommandError(f"engine {self.name!r} {client.refusals[0]}")
        return client

    def _begin_game(self, root: Board, rules: Rules) -> None:
        client = self._client
        if rules.entering_king != self._rules.entering_king:
            client.configure(rules)
        self._rules = rules
        client.begin_game(root, rules.max_plies)
        for warning in client.warnings:
            if warning not in self._warned:
                self._say(f"warning: engine {self.name!r} {warning}")
        self._warned.update(client.warnings)
