"""A stay on a server: logging in, as often as it takes, and agreeing to its games."""

import contextlib
import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from henka.adapters.common.errors import CommandError
from henka.adapters.common.text import excerpt
from henka.adapters.engines.process import Listener
from henka.adapters.match.settings import Rules
from henka.engine.facade import MAX_GAME_PLIES
from henka.engine.records.record import UNFINISHED

from .clock import Lag
from .connection import KEEP_ALIVE, Connection, DroppedError, Line, Server
from .game import ServerGame
from .game_file import GameFile
from .player import Player
from .summary import Summary, game_id, read_summary

OUTCOMES = WON, LOST, DRAWN, BROKEN_OFF = ("won", "lost", "drawn", "unfinished")
# A server that has never let us in is more likely a slip than down.
FIRST_RETRIES = 2
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 60.0  # seconds
_STEADY_SECONDS = 240.0  # a login that lasts so long makes up for the failures before it
_AGREEMENT_SECONDS = 60.0  # for the opponent
_LOGOUT_SECONDS = 2.0
_LONGEST_SUMMARY = MAX_GAME_PLIES + 1000  # lines
_PULSE = 0.25


@dataclass(frozen=True)
class Plan:
    server: Server
    games: int
    """0 is no end."""
    folder: Path
    retries: int
    margin: float
    sends_scores: bool


class Session:
    """`say` gets the progress and `announce` each game's result."""

    def __init__(
        self,
        plan: Plan,
        player: Player,
        say: Callable[[str], None],
        announce: Callable[[str], None],
        listener: Listener | None,
    ) -> None:
        self.tally: Counter[str] = Counter()
        self._plan, self._player, self._say, self._announce, self._listener = plan, player, say, announce, listener
        self._lag = Lag(plan.margin)
        self._played = 0  # to a verdict
        self._failures = 0  # in a row
        self._has_logged_in = False
        self._may_close_until = 0.0  # some servers do after each game

    def run(self) -> None:
        """Raise `CommandError` if the games cannot be played."""
        while not self._is_done():
            began = perf_counter()
            try:
                with contextlib.closing(Connection(self._plan.server, self._say, self._listener)) as connection:
                    self._visit(connection)
            except DroppedError as drop:
                if perf_counter() > self._may_close_until and not self._is_done():
                    if perf_counter() - began > _STEADY_SECONDS:
                        self._failures = 0
                    self._note_failure(str(drop))
                    pause = min(FIRST_PAUSE * 2 ** min(self._failures - 1, 20), LONGEST_PAUSE)
                    self._say(f"{drop}; logging in again in {pause:g} s")
                    time.sleep(pause)

    def _is_done(self) -> bool:
        return 0 < self._plan.games <= self._played

    def _note_failure(self, cause: str) -> None:
        self._failures += 1
        if self._failures > min(self._plan.retries, math.inf if self._has_logged_in else FIRST_RETRIES):
            raise CommandError(cause + f"; giving up after {self._failures} tries" * (self._failures > 1))

    def _visit(self, connection: Connection) -> None:
        self._may_close_until = 0.0
        self._log_in(connection)
        while not self._is_done():
            lines = self._await_summary(connection)
            if (summary := self._agree(connection, lines)) and (start := self._await_start(connection)):
                self._play(connection, summary, start)
        connection.send("LOGOUT")
        deadline = perf_counter() + _LOGOUT_SECONDS
        while (line := connection.read(deadline)) and not line.text.startswith("LOGOUT") and line.heard_at < deadline:
            pass

    def _log_in(self, connection: Connection) -> None:
        server = connection.server
        connection.await_opening()
        sent_at = perf_counter()
        connection.send(f"LOGIN {server.user} {server.password}")
        deadline = sent_at + server.timeout
        while (line := connection.read(deadline)) and not line.text.startswith("LOGIN:") and line.heard_at < deadline:
            connection.pass_over(line)
        if not (line and line.text.startswith("LOGIN:")):
            raise DroppedError(f"{server} did not answer the login in {server.timeout:g} s")
        if not line.text.endswith(" OK"):
            # After a drop, a server may still hold the name for the old connection.
            refusal = DroppedError if self._has_logged_in else CommandError
            raise refusal(f"{server} refused the login of {server.user}: {connection.shown(line.text)}")
        self._lag.note(line.heard_at - sent_at)
        self._has_logged_in = True
        self._say(f"Logged in to {server} as {server.user}; waiting for a game")

    def _await(self, connection: Connection, beginnings: tuple[str, ...], due: float, awaited: str) -> Line:
        while not ((line := connection.read(perf_counter() + _PULSE)) and line.text.startswith(beginnings)):
            if line and not line.text.startswith("REJECT:"):  # the answer to our own
                connection.pass_over(line)
            connection.expect_life(due, awaited)
        return line

    def _await_summary(self, connection: Connection) -> list[str]:
        self._await(connection, ("BEGIN Game_Summary",), math.inf, "game")
        self._may_close_until = 0.0
        lines: list[str] = []
        deadline = perf_counter() + connection.server.timeout
        while (line := connection.read(deadline)) and line.heard_at < deadline:
            if line.text == "END Game_Summary":
                return lines
            lines.append(line.text)
            if len(lines) > _LONGEST_SUMMARY:
                raise DroppedError(f"the server sent a game summary of over {_LONGEST_SUMMARY:,} lines")
        raise DroppedError(f"the server did not finish its game summary in {connection.server.timeout:g} s")

    def _agree(self, connection: Connection, lines: list[str]) -> Summary | None:
        name = game_id(lines)
        ticket = f" {name}" if name.isprintable() and name else ""
        try:
            summary = read_summary(lines)
        except ValueError as error:
            connection.send(f"REJECT{ticket}")
            cause = connection.shown(f"rejected the game {excerpt(name, 60)}: {error}")
            self._note_failure(cause)
            self._say(cause)
            return None
        record = summary.record
        try:
            rules = Rules(record.variant, summary.max_moves, entering_king=summary.entering_king)
            self._player.begin_game(record.board().root(), rules)
        except CommandError:
            connection.send(f"REJECT{ticket}")
            raise
        connection.send(f"AGREE{ticket}")
        return summary

    def _await_start(self, connection: Connection) -> Line | None:
        line = self._await(connection, ("START", "REJECT"), perf_counter() + _AGREEMENT_SECONDS, "START")
        if line.text.startswith("START"):
            return line
        self._say(f"the game was called off: {connection.shown(line.text)}")
        return None

    def _play(self, connection: Connection, summary: Summary, start: Line) -> None:
        record, number = summary.record, self.tally.total() + 1
        title = f"Game {number}: {record.first} - {record.second}"
        limit = f", at most {summary.max_moves} plies" * bool(summary.max_moves)
        self._say(f"{title}, {summary.times[summary.side]}{limit}; keeping {1000 * self._lag.reserve():.0f} ms back")
        file = GameFile(self._plan.folder, summary.game_id, self._say)
        game = ServerGame(summary, connection, self._player, self._lag, file, self._say, self._plan.sends_scores)
        try:
            game.play(start.heard_at)
        except DroppedError:
            self._conclude(title, summary, game)
            raise
        except BaseException:
            self._report(title, summary, game)
            raise
        self._conclude(title, summary, game)
        self._played, self._failures = self._played + 1, 0
        self._may_close_until = perf_counter() + KEEP_ALIVE + connection.server.timeout / 2
        connection.ping_soon()  # shogi-server has done with this connection, but closes it only at our next line

    def _conclude(self, title: str, summary: Summary, game: ServerGame) -> None:
        self._report(title, summary, game)
        ending = game.record.ending
        if failure := game.file.failure or game.failure:
            raise failure
        self._player.end_game(summary.side, ending.winner, is_decided=ending.result != UNFINISHED)

    def _report(self, title: str, summary: Summary, game: ServerGame) -> None:
        ending = game.record.ending
        outcome = WON if ending.winner == summary.side else DRAWN if ending.winner is None else LOST
        outcome = BROKEN_OFF if ending.result == UNFINISHED else outcome
        self.tally[outcome] += 1
        how = ", ".join(filter(None, [outcome, ending.reason, f"{len(game.record.plies)} plies"]))
        self._announce(f"{title} {ending.result} ({how}) {'not saved:' if game.file.failure else game.file.path}")
        if game.file.failure:
            self._announce(game.file.text)
