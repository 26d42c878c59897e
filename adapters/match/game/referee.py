"""One game between two engines: every move checked, the clocks kept, the end called by the rules."""

import contextlib
import functools
from collections.abc import Sequence
from datetime import UTC, datetime
from time import perf_counter

from henka.adapters.common.text import excerpt
from henka.adapters.engines.client import Reply
from henka.adapters.engines.errors import EngineFaultError
from henka.adapters.engines.scores import MATE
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
        self.clocks = [Clock(player.settings.limit, rules.prepays_increment(player.protocol)) for player in players]
        self.moves: list[str] = []
        self.scores: list[int | None] = []
        self._depths: list[int | None] = []
        self._nodes: list[int | None] = []
        self._times: list[int | None] = []
        self._readings: list[int | None] = []
        self._time_used = [0.0, 0.0]
        self._expected: list[Move | None] = [None, None]  # by each side that ponders
        self._ponder_hits, self._ponder_misses = [0, 0], [0, 0]
        self._hint = ""  # the answer that the last mover expects
        self._adjudicator = Adjudicator(rules)
        self._board = Board(rules.variant, opening.start)
        self._first_mover = int(self._board.turn)
        self._roots = {"usi": opening.start, "uci": self._board.fen()}
        # Engines count a game's plies from the move number of its first position, which a FEN may round.
        self._earlier_plies = {"usi": self._board.ply(), "uci": Board(rules.variant, self._roots["uci"]).ply()}
        # Each protocol's `position` line grows by a move at a time; spelling it anew would slow long games.
        self._positions = {player.protocol: self._root_line(player.protocol) for player in players}
        is_steady = not any(clock.limit.has_main_time for clock in self.clocks)
        self._steady_go_lines = [self._go_line(side) if is_steady else None for side in (0, 1)]
        for text in opening.moves:
            self._push(self._board.parse_move(text), None)

    def play(self, game: int, opening_number: int) -> GameRecord:
        started, start_time = datetime.now(UTC), perf_counter()
        ending = self._greet()
        while ending is None:
            ending = self._play_turn()
        for side, player in enumerate(self.players):
            with contextlib.suppress(EngineFaultError):  # the game is decided already
                if self._expected[side]:
                    player.stop_pondering()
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
            ponder_hits=self._ponder_hits,
            ponder_misses=self._ponder_misses,
            scores=self.scores,
            depths=self._depths,
            nodes=self._nodes,
            times=self._times,
            clocks=self._readings,
        )

    def _greet(self) -> Ending | None:
        for side, player in enumerate(self.players):
            try:
                player.begin_game(self.rules.max_plies and self.rules.max_plies + self._earlier_plies[player.protocol])
            except EngineFaultError as fault:
                return Ending(1 - side, fault.reason, fault.detail)
        return None

    def _play_turn(self) -> Ending | None:
        board = self._board
        mover = (self._first_mover + len(self.moves)) % 2
        try:
            reply = self._ask(mover)
        except EngineFaultError as fault:
            return Ending(1 - mover, fault.reason, fault.detail)
        if reply.move == "resign":
            return Ending(1 - mover, "resignation")
        if self._is_declaration(mover, reply):
            is_valid = board.can_declare(self.rules.entering_king)
            return Ending(mover, "declaration") if is_valid else Ending(1 - mover, "false-declaration")
        try:
            move = board.parse_move(reply.move)
        except ValueError:
            return Ending(1 - mover, "illegal-move", f"played {excerpt(reply.move, 40) or 'nothing'}")
        self.clocks[mover].charge(reply.seconds)
        self._push(move, reply, self.clocks[mover])
        self._hint = reply.ponder if self.players[mover].settings.ponders else ""
        if outcome := board.outcome():
            return Ending(None if outcome.winner is None else int(outcome.winner), outcome.reason)
        if self._is_too_long(len(self.moves)):
            return Ending(None, "max-plies")
        earlier_plies = self._earlier_plies["uci"] if self.rules.numbers_moves_from_position else 0
        return self._adjudicator.judge(mover, reply.score, earlier_plies + len(self.moves))

    def _ask(self, mover: int) -> Reply:
        """Get the mover's move. Its clock runs from `go` or `ponderhit`, and never while it ponders or stops."""
        player, allowance = self.players[mover], self.clocks[mover].allowance()
        expected, self._expected[mover] = self._expected[mover], None
        is_hit = expected is not None and expected.usi() == self.moves[-1]
        if is_hit:
            self._ponder_hits[mover] += 1
        elif expected:
            self._ponder_misses[mover] += 1
            player.stop_pondering()
        meanwhile = self.players[1 - mover].hear_pondering if self._hint and self._begin_pondering(1 - mover) else None
        asked = perf_counter()
        try:
            if is_hit:
                reply = player.ponder_hit(allowance, player.timeouts.silence, meanwhile)
            else:
                go = self._steady_go_lines[mover] or self._go_line(mover)
                request = b"\n".join((self._positions[player.protocol], go))
                reply = player.think(request, allowance, player.timeouts.silence, meanwhile)
        except EngineFaultError:
            self._time_used[mover] += perf_counter() - asked
            raise
        self._time_used[mover] += reply.seconds
        return reply

    def _begin_pondering(self, side: int) -> bool:
        """Do so unless the move that the engine expects is illegal, or would end the game."""
        board, player = self._board, self.players[side]
        if self._is_too_long(len(self.moves) + 1):
            return False
        try:
            move = board.parse_move(self._hint)
        except ValueError:
            return False
        board.push(move)
        is_over = board.outcome()
        board.pop()
        if is_over:
            return False
        self._expected[side] = move
        last = f" {move.usi() if player.protocol == 'usi' else move.uci()}\n".encode()
        player.ponder(b"".join((self._positions[player.protocol], last, self._go_line(side, ponders=True))))
        return True

    def _is_declaration(self, mover: int, reply: Reply) -> bool:
        if reply.move == "0000" and self.players[mover].protocol != "usi" and self.rules.tells_entering_king:
            return reply.score == MATE - 1  # UCI has no word for it, so the game is reported as won already
        return reply.move == "win"

    def _is_too_long(self, plies: int) -> bool:
        return plies >= (self.rules.max_plies or MAX_GAME_PLIES)

    def _go_line(self, side: int, *, ponders: bool = False) -> bytes:
        protocol = self.players[side].protocol
        is_prepaid = self.rules.prepays_increment(protocol)
        return go_command(protocol, self.clocks, side, is_prepaid=is_prepaid, ponders=ponders)

    def _push(self, move: Move, reply: Reply | None, clock: Clock | None = None) -> None:
        self._board.push(move)
        usi = move.usi()
        for protocol, line in self._positions.items():
            line += b" " if self.moves else b" moves "
            line += (usi if protocol == "usi" else move.uci()).encode()
        self.scores.append(reply.score if reply else None)
        self._depths.append(reply.depth if reply else None)
        self._nodes.append(reply.nodes if reply else None)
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
