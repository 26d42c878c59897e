"""One game between two engines: every move checked, the clocks kept, the end called by the rules."""

import contextlib
from collections.abc import Sequence
from datetime import UTC, datetime
from time import perf_counter

from henka.adapters.common.text import excerpt
from henka.adapters.engines.errors import EngineFaultError
from henka.adapters.engines.game import Game
from henka.adapters.engines.replies import RESIGN, WIN, Reply
from henka.adapters.match.openings.book import Opening
from henka.adapters.match.players.client import PlayerClient
from henka.adapters.match.settings import Rules
from henka.engine import Board, Move
from henka.engine.facade import MAX_GAME_PLIES

from .adjudication import Adjudicator, Ending
from .clock import Clock
from .record import RESULTS, GameRecord


class Referee:
    """Plays one game. Another thread may watch `moves`, `scores` and `clocks` as it goes."""

    def __init__(self, rules: Rules, opening: Opening, players: Sequence[PlayerClient]) -> None:
        self.rules = rules
        self.opening = opening
        self.players = players
        self.clocks = [Clock(player.settings.limit, player.dialect.prepays_increment) for player in players]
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
        self._game = Game.of(self._board)
        self._last_ply = rules.last_ply(len(opening.moves))
        # Move numbers go on from the first position's FEN, as in the PGN.
        is_numbered = rules.numbers_moves_from_position
        self._earlier_plies = Board(rules.variant, self._board.fen()).ply() if is_numbered else 0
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
                    player.abandon()
                player.game_over(side, ending.winner)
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
                player.begin_game(self._game.root, self._last_ply)
            except EngineFaultError as fault:
                return Ending(1 - side, fault.reason, fault.detail)
        return None

    def _play_turn(self) -> Ending | None:
        board = self._board
        mover = self._game.mover
        try:
            reply = self._ask(mover)
        except EngineFaultError as fault:
            return Ending(1 - mover, fault.reason, fault.detail)
        if reply.move == RESIGN:
            return Ending(1 - mover, "resignation")
        if reply.move == WIN or (reply.declares and self.rules.tells_entering_king):
            is_valid = board.can_declare(self.rules.entering_king)
            return Ending(mover, "declaration") if is_valid else Ending(1 - mover, "false-declaration")
        try:
            move = board.parse_move(reply.move)
        except ValueError:
            return Ending(1 - mover, "illegal-move", f"played {excerpt(reply.move, 40) or 'nothing'}")
        self.clocks[mover].charge(reply.seconds)
        self._push(move, reply, self.clocks[mover])
        self._hint = reply.ponder or ""
        if outcome := board.outcome():
            return Ending(None if outcome.winner is None else int(outcome.winner), outcome.reason)
        if self._is_too_long(len(self.moves)):
            return Ending(None, "max-plies")
        return self._adjudicator.judge(mover, reply.score, self._earlier_plies + len(self.moves))

    def _ask(self, mover: int) -> Reply:
        """Get the mover's move. Its clock runs from `go` or `ponderhit`, and never while it ponders or stops."""
        player, allowance = self.players[mover], self.clocks[mover].allowance()
        expected, self._expected[mover] = self._expected[mover], None
        is_hit = expected is not None and expected == self._game.moves[-1]
        if is_hit:
            self._ponder_hits[mover] += 1
        elif expected:
            self._ponder_misses[mover] += 1
            player.abandon()
        meanwhile = self.players[1 - mover].hear_pondering if self._begin_pondering(1 - mover) else None
        asked = perf_counter()
        try:
            if is_hit:
                player.ponder_hit()
            else:
                player.go(self._game, self.clocks[mover].limits(), self.clocks[1 - mover].reading())
            reply = player.timed_move(allowance, player.timeouts.silence, meanwhile)
        except EngineFaultError:
            self._time_used[mover] += perf_counter() - asked
            raise
        self._time_used[mover] += reply.seconds
        return reply

    def _begin_pondering(self, side: int) -> bool:
        """Tell whether an engine ponders now. It does not on a move that is illegal, or would end the game."""
        board, player = self._board, self.players[side]
        if not player.settings.ponders or player.dialect.keeps_game:
            return player.settings.ponders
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
        player.ponder(self._game, move, self.clocks[side].limits(), self.clocks[1 - side].reading())
        return True

    def _is_too_long(self, plies: int) -> bool:
        return plies >= min(self._last_ply or MAX_GAME_PLIES, MAX_GAME_PLIES)

    def _push(self, move: Move, reply: Reply | None, clock: Clock | None = None) -> None:
        self._board.push(move)
        self._game.moves.append(move)
        self.scores.append(reply.score if reply else None)
        self._depths.append(reply.report.depth if reply and reply.report else None)
        self._nodes.append(reply.nodes if reply else None)
        self._times.append(round(reply.seconds * 1000) if reply else None)
        self._readings.append(max(round(clock.remaining * 1000), 0) if clock and clock.limit.has_main_time else None)
        self.moves.append(move.usi())
