"""One game between two engines: every move checked, the clocks kept, the end called by the rules."""

import contextlib
import functools
from collections.abc import Sequence
from datetime import UTC, datetime
from time import perf_counter

from henka.adapters.common.text import excerpt
from henka.adapters.engines.client import Reply
from henka.adapters.engines.errors import EngineFaultError
from henka.adapters.match.openings.book import Opening
from henka.adapters.match.players.client import PlayerClient
from henka.adapters.match.settings import Rules
from henka.engine import Board, Move
from henka.engine.facade import MAX_GAME_PLIES

from .adjudication import Adjudicator, Ending
from .clock import Clock
from .go import go_command
from .record import RESULTS, GameRecord


class Referee:
    """Plays one game. Another thread may watch `moves`, `scores` and `clocks` as it goes."""

    def __init__(self, rules: Rules, opening: Opening, players: Sequence[PlayerClient]) -> None:
        self.rules = rules
        self.opening = opening
        self.players = players
        self.clocks = [Clock(player.settings.limit) for player in players]
        self.moves: list[str] = []
        self.scores: list[int | None] = []
        self._depths: list[int | None] = []
        self._times: list[int | None] = []
        self._readings: list[int | None] = []
        self._time_used = [0.0, 0.0]
        self._adjudicator = Adjudicator(rules)
        self._board = Board(rules.variant, opening.start)
        self._first_mover = int(self._board.turn)
        self._roots = {"usi": opening.start, "uci": self._board.fen()}
        # Each protocol's `position` line grows by a move at a time; spelling it anew would slow long games.
        self._positions = {player.protocol: self._root_line(player.protocol) for player in players}
        is_steady = not any(clock.limit.has_main_time for clock in self.clocks)
        self._steady_go_lines = [
            go_command(player.protocol, self.clocks, side) if is_steady else None for side, player in enumerate(players)
        ]
        for text in opening.moves:
            self._push(self._board.parse_move(text), None)

    def play(self, game: int, opening_number: int) -> GameRecord:
        started, start_time = datetime.now(UTC), perf_counter()
        ending = self._greet()
        while ending is None:
            ending = self._play_turn()
        for side, player in enumerate(self.players):
            with contextlib.suppress(EngineFaultError):  # the game is decided already
                player.game_over("draw" if ending.winner is None else "win" if ending.winner == side else "lose")
        return GameRecord(
            game=game,
            first=self.players[0].settings.name,
            second=self.players[1].settings.name,
            result=RESULTS[2 if ending.winner is None else ending.winner],
            reason=ending.reason,
            detail=ending.detail,
            time_used=[round(seconds, 4) for seconds in self._time_used],
            variant=self.rules.variant,
            start=self.opening.start,
            moves=self.moves,
            started=started.isoformat(timespec="seconds"),
            seconds=round(perf_counter() - start_time, 4),
            opening=opening_number,
            opening_plies=len(self.opening.moves),
            scores=self.scores,
            depths=self._depths,
            times=self._times,
            clocks=self._readings,
        )

    def _greet(self) -> Ending | None:
        for side, player in enumerate(self.players):
            # Engines count a game's plies from the move number of its first position.
            earlier_plies = Board(self.rules.variant, self._roots[player.protocol]).ply()
            try:
                player.begin_game(self.rules.max_plies and self.rules.max_plies + earlier_plies)
            except EngineFaultError as fault:
                return Ending(1 - side, fault.reason, fault.detail)
        return None

    def _play_turn(self) -> Ending | None:
        board = self._board
        mover = (self._first_mover + len(self.moves)) % 2
        player, clock = self.players[mover], self.clocks[mover]
        request = b"\n".join((self._positions[player.protocol], self._go_line(mover)))
        asked = perf_counter()
        try:
            reply = player.think(request, clock.allowance(), player.timeouts.silence)
        except EngineFaultError as fault:
            self._time_used[mover] += perf_counter() - asked
            return Ending(1 - mover, fault.reason, fault.detail)
        self._time_used[mover] += reply.seconds
        if reply.move == "resign":
            return Ending(1 - mover, "resignation")
        if reply.move == "win":
            return Ending(mover, "declaration") if board.can_declare() else Ending(1 - mover, "false-declaration")
        try:
            move = board.parse_move(reply.move)
        except ValueError:
            return Ending(1 - mover, "illegal-move", f"played {excerpt(reply.move, 40) or 'nothing'}")
        clock.charge(reply.seconds)
        self._push(move, reply, clock)
        if outcome := board.outcome():
            return Ending(None if outcome.winner is None else int(outcome.winner), outcome.reason)
        if len(self.moves) >= (self.rules.max_plies or MAX_GAME_PLIES):
            return Ending(None, "max-plies")
        return self._adjudicator.judge(mover, reply.score, len(self.moves))

    def _go_line(self, mover: int) -> bytes:
        return self._steady_go_lines[mover] or go_command(self.players[mover].protocol, self.clocks, mover)

    def _push(self, move: Move, reply: Reply | None, clock: Clock | None = None) -> None:
        self._board.push(move)
        usi = move.usi()
        for protocol, line in self._positions.items():
            line += b" " if self.moves else b" moves "
            line += (usi if protocol == "usi" else move.uci()).encode()
        self.scores.append(reply.score if reply else None)
        self._depths.append(reply.depth if reply else None)
        self._times.append(round(reply.seconds * 1000) if reply else None)
        self._readings.append(max(round(clock.remaining * 1000), 0) if clock and clock.limit.has_main_time else None)
        self.moves.append(usi)

    def _root_line(self, protocol: str) -> bytearray:
        if self.opening.start == _start_position(self.rules.variant):
            return bytearray(b"position startpos")
        return bytearray(f"position {'sfen' if protocol == 'usi' else 'fen'} {self._roots[protocol]}".encode())


@functools.cache
def _start_position(variant: str) -> str:
    return Board(variant).sfen()
