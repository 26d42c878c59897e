"""One game on a server, from START to its verdict. The server's word on moves and times is final."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from time import perf_counter

from henka.adapters.common.errors import CommandError
from henka.adapters.common.text import excerpt
from henka.adapters.engines.analysis import legal_line
from henka.adapters.engines.client import POLL_INTERVAL
from henka.adapters.engines.errors import EngineFaultError
from henka.adapters.engines.game import Game
from henka.adapters.engines.replies import RESIGN, Reply
from henka.engine import Clock, Move
from henka.engine.records import Ending, Ply
from henka.engine.records.japanese.csa_reader import SIGNS
from henka.engine.records.japanese.csa_writer import csa_move

from .clock import Lag, ServerClock
from .connection import Connection, Line
from .game_file import GameFile
from .notation import floodgate_comment, read_move
from .player import Player
from .summary import Summary
from .verdict import DECLARATION, RESIGNATION, Verdict

_TIME = re.compile(r",\s*T(\d{1,12}(?:\.\d{1,9})?)", re.ASCII)
_VERDICT_PAUSE = 1.0  # seconds
_DISK_PATIENCE = 0.25


class ServerGame:
    """`failure` is set if the engine could not play the game out."""

    def __init__(
        self,
        summary: Summary,
        connection: Connection,
        player: Player,
        lag: Lag,
        file: GameFile,
        say: Callable[[str], None],
        sends_scores: bool,
    ) -> None:
        self.record, self.file = summary.record, file
        self.failure: CommandError | None = None
        self._summary, self._connection, self._player, self._lag = summary, connection, player, lag
        self._say, self._sends_scores = say, sends_scores
        self._board = self.record.board()
        self._game = Game.of(self._board)
        self._clocks = [ServerClock(rule) for rule in summary.times]
        for index, ply in enumerate(self.record.plies):
            self._clocks[(self._game.root.turn + index) % 2].charge((ply.time or 0) / 1000)
        for clock in self._clocks:
            clock.begin()
        self._verdict = Verdict(summary.side)
        self._turn_began = self._due = 0.0  # by when the server's next word should come
        self._sent: tuple[Move, str, float] | None = None  # our move, its comment, and when it left
        self._stray = ""  # a move from the server that the rules do not allow
        self._saved = -1  # so many plies

    def play(self, started_at: float) -> None:
        """The record has all that was played, also when this raises."""
        self.record.tags |= {"Event": excerpt(self._summary.game_id), "Site": str(self._connection.server)}
        self.record.tags |= {"Date": f"{datetime.now():%Y.%m.%d}", "Time": f"{datetime.now():%H:%M:%S}"}
        if self._summary.max_moves:
            self.record.tags["MaxMoves"] = str(self._summary.max_moves)
        self._begin_turn(started_at)
        hint = None
        try:
            while self._verdict.ending is None:
                is_ours = self._board.turn == self._summary.side
                if is_ours and not self._verdict.has_begun:
                    hint = self._take_turn()
                else:
                    self._ponder(hint)
                    self._await("move of the opponent", len(self._game.moves))
        finally:
            ending = self._verdict.ending or Ending(comment="the connection ended before the game did")
            notes = [ending.comment, self._stray and f"the server sent {self._stray}", str(self.failure or "")]
            self.record.ending = replace(ending, comment="\n".join(filter(None, notes)))
            self.file.save(self.record, None)

    # Our turn.

    def _take_turn(self) -> Move | None:
        """Return the answer that the engine expects."""
        plies, hint = len(self._game.moves), None
        self._pause_for_verdict()
        reply = self._think() if self._board.legal_moves else Reply(RESIGN)
        self._hear(0)
        if reply and not self._is_overtaken(plies):
            hint = self._send(reply)
        self._await("answer to our move", plies)
        return hint

    def _pause_for_verdict(self) -> None:
        """A game that the rules have ended gets no move, unless the server seems to play on."""
        is_repeated = self._board.outcome() and self._board.legal_moves
        if is_repeated or self._moves_left() <= 0:
            until = self._turn_began + min(_VERDICT_PAUSE, (self._due - self._turn_began) / 3)
            while not self._verdict.has_begun and perf_counter() < until:
                self._hear(POLL_INTERVAL)

    def _think(self) -> Reply | None:
        """Return None if the game has ended meanwhile. An engine that fails gets a second try, and then resigns."""
        name = self._player.name
        try:
            try:
                return self._search()
            except EngineFaultError as fault:
                self._say(f"warning: engine {name!r} {fault.detail}; starting it again")
                self._player.restart(self._game.root)
                return self._search()
        except (EngineFaultError, CommandError) as error:
            cause = f"engine {name!r} {error}" if isinstance(error, EngineFaultError) else str(error)
            self.failure = CommandError(cause)
            return Reply(RESIGN)

    def _search(self) -> Reply | None:
        player, plies = self._player, len(self._game.moves)
        if self._verdict.has_begun:
            return None
        if not player.hits(self._game):
            player.abandon(max((self._due - perf_counter()) / 2, _VERDICT_PAUSE))
            player.go(self._game, *self._readings(perf_counter() - self._turn_began))
        self._save()
        # An engine that misreads its clock is stopped while its move can still arrive.
        stop_at = self._due - self._lag.reserve() + self._lag.margin / 2
        while (reply := player.poll(min(perf_counter() + POLL_INTERVAL, stop_at))) is None:
            self._hear(0)
            if self._is_overtaken(plies):
                return None
            if (now := perf_counter()) >= stop_at:
                player.stop()
                stop_at = math.inf
            if now > self._due + self._connection.server.timeout or (
                self._due == math.inf and player.is_overdue(now - self._turn_began)
            ):
                raise EngineFaultError("stall", f"did not move in {now - self._turn_began:.0f} s")
        self._check(reply)
        return reply

    def _check(self, reply: Reply) -> None:
        """No foul is sent."""
        if reply.declares:
            if not self._board.can_declare(self._summary.entering_king):
                raise EngineFaultError("false-declaration", "made a declaration that the server's rules do not allow")
        elif reply.move != RESIGN and not legal_line(self._board, [reply.move]):
            raise EngineFaultError("illegal-move", f"played {excerpt(reply.move, 40) or 'nothing'}, no legal move")

    def _send(self, reply: Reply) -> Move | None:
        if reply.move == RESIGN or reply.declares:
            self._connection.send(DECLARATION if reply.declares else RESIGNATION)
            self._due = min(self._due, perf_counter())
            return None
        move, *expected = legal_line(self._board, [reply.move, reply.ponder or ""])
        comment = floodgate_comment(self._board, move, reply.report) if reply.report else ""
        self._sent = move, comment, perf_counter()
        remark = f",'{comment}" if comment and self._sends_scores else ""
        self._connection.send(csa_move(self._board, move.usi()) + remark)
        return expected[0] if expected else None

    def _readings(self, elapsed: float = 0.0) -> tuple[Clock | None, Clock | None]:
        own, other = self._clocks[self._summary.side], self._clocks[self._summary.side.opponent]
        return own.reading(self._lag.reserve() + elapsed, self._moves_left() / 2), other.reading()

    def _moves_left(self) -> float:
        return (self._summary.max_moves or math.inf) - len(self._game.moves)

    def _ponder(self, expected: Move | None) -> None:
        """Not on a move that would end the game."""
        board = self._board
        if self._verdict.has_begun or self._moves_left() <= 1 or not (expected and board.is_legal(expected)):
            return
        board.push(expected)
        is_over = board.outcome()
        board.pop()
        if not is_over:
            self._player.ponder(self._game, expected, *self._readings())

    # The server's lines.

    def _is_overtaken(self, plies: int) -> bool:
        return self._verdict.has_begun or len(self._game.moves) != plies

    def _await(self, awaited: str, plies: int) -> None:
        """Wait for the move after so many plies, or for the end."""
        self._save()
        began, timeout = perf_counter(), self._connection.server.timeout
        slow_at = (began if self._sent else self._due) + timeout
        while self._verdict.ending is None and len(self._game.moves) == plies:
            self._player.hear_pondering()
            self._hear(POLL_INTERVAL)
            awaited = "verdict" if self._verdict.has_begun or self._stray else awaited
            if perf_counter() > slow_at:
                self._say(f"the server is slow: still no {awaited}")
                slow_at = math.inf
            self._connection.expect_life(self._due, awaited)

    def _hear(self, seconds: float) -> None:
        """Take in lines up to the next move, waiting so long for the first."""
        until, plies = perf_counter() + seconds, len(self._game.moves)
        while (
            self._verdict.ending is None and len(self._game.moves) == plies and (line := self._connection.read(until))
        ):
            word = line.text.partition(",")[0].strip()
            if self._verdict.hear(word):
                self._due = min(self._due, line.heard_at)
            elif not (word[:1] in tuple(SIGNS) and self._take_move(word, line)):
                self._connection.pass_over(line)

    def _take_move(self, text: str, line: Line) -> bool:
        mover = self._board.turn
        try:
            self._board.push(move := read_move(self._board, text))
        except ValueError:
            self._stray = self._connection.shown(line.text)
            return False
        clock, told = self._clocks[mover], _TIME.search(line.text)
        seconds = float(told[1]) * clock.rule.unit if told else line.heard_at - self._turn_began
        clock.charge(seconds)
        comment = ""
        if self._sent and self._sent[0] == move:
            _, comment, sent_at = self._sent
            # The server's count shows a delay that the echo does not, unless its rounding explains the difference.
            counted = seconds - clock.rule.unit * clock.rule.rounds_up if told and seconds > clock.rule.least else 0
            self._lag.note(max(line.heard_at - sent_at, counted - (sent_at - self._turn_began)))
        self._game.moves.append(move)
        self.record.plies.append(Ply(move.usi(), comment=comment, time=round(1000 * seconds)))
        self._sent, self._stray = None, ""
        self._begin_turn(line.heard_at)
        return True

    def _begin_turn(self, moment: float) -> None:
        self._turn_began = moment
        self._due = moment + self._clocks[self._board.turn].allowance()
        self._connection.note_progress()

    def _save(self) -> None:
        if self._saved != len(self.record.plies):
            self._saved = len(self.record.plies)
            self.file.save(self.record, min(_DISK_PATIENCE, self._clocks[self._summary.side].allowance() / 10))
