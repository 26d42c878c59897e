"""Plays the certificate's strategies inside a knot, where the tablebase's entries no longer hold."""

from collections import Counter
from functools import cache, cached_property

from henka.engine.board import Board
from henka.engine.core import TablebaseWorker

from .certificate import NO_GUARD, Knot, mirror_name, position_name, shipped_certificate
from .core.constants import REPETITION_WIN
from .materials import material_of

# How often each position of a knot has stood, up to twice.
Visits = dict[int, int]


class Strategy:
    """A reply to each position faced. Every way from a reply back to itself passes the reply's guard, a position
    that the opponent enters, so the reply cannot stand more often than the guard still can, plus once if it can be
    reached without passing it."""

    def __init__(self, moves: list[list[int]], steps: list[list[int]]) -> None:
        self._moves = moves
        self._replies = {step[0]: step[1] for step in steps}
        self._guards = {step[1]: step[2] if len(step) > 2 else step[0] for step in steps}
        self._ways: dict[int, set[int]] = {}

    def wins(self, start: int, faced: Visits, left: Visits) -> bool:
        """The opponent is to move at `start`. `faced` and `left` count the positions that it and we have entered."""
        threats = {position for position in self._moves[start] if faced.get(position, 0) < 2}
        if not threats <= self._replies.keys():
            return False
        for reply, guard in self._guards.items():
            spare = (2 if guard == NO_GUARD else faced.get(guard, 0)) - left.get(reply, 0)
            if spare < 0 or (spare == 0 and not threats.isdisjoint(self._unguarded_ways(reply))):
                return False
        return True

    def prepare(self) -> None:
        """The ways to a reply without a guard are long to find, and matter only once it has stood twice."""
        for reply, guard in self._guards.items():
            if guard != NO_GUARD:
                self._unguarded_ways(reply)

    def _unguarded_ways(self, reply: int) -> set[int]:
        """Return the positions faced from which a reply can be reached without passing its guard."""
        if reply not in self._ways:
            answered_by, leading_to = self._steps_back
            guard = self._guards[reply]
            found = {guard}
            pending = list(answered_by[reply])
            while pending:
                position = pending.pop()
                if position not in found:
                    found.add(position)
                    pending += leading_to[position]
            self._ways[reply] = found - {guard}
        return self._ways[reply]

    @cached_property
    def _steps_back(self) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
        """The positions faced just before each reply, and those faced just before each position faced."""
        answered_by: dict[int, list[int]] = {reply: [] for reply in self._guards}
        leading_to: dict[int, list[int]] = {position: [] for position in self._replies}
        for position, reply in self._replies.items():
            answered_by[reply].append(position)
            for threat in self._moves[reply]:
                leading_to[threat].append(position)
        return answered_by, leading_to


class KnotPlayer:
    def __init__(self, knot: Knot) -> None:
        self.knot = knot
        self.numbers = {name: number for number, name in enumerate(knot.positions)}

    @cached_property
    def _strategies(self) -> list[Strategy]:
        return [Strategy(self.knot.moves, steps) for steps in self.knot.strategies]

    def prepare(self) -> None:
        for strategy in self._strategies:
            strategy.prepare()

    def wins(self, start: str, faced: dict[str, int], left: dict[str, int]) -> bool:
        """The certificate lists one of each two strategies that mirror each other."""
        for numbers in (self.numbers, self._mirrored_numbers):
            visits = [
                {numbers[name]: count for name, count in side.items() if name in numbers} for side in (faced, left)
            ]
            if numbers[start] in self._sealed and any(each.wins(numbers[start], *visits) for each in self._strategies):
                return True
        return False

    @cached_property
    def _sealed(self) -> set[int]:
        """The positions whose every way out of the knot is known to lose."""
        return {*self.knot.lost, *(step[1] for steps in self.knot.strategies for step in steps)}

    @cached_property
    def _mirrored_numbers(self) -> dict[str, int]:
        return {mirror_name(name): number for name, number in self.numbers.items()}


@cache
def _players_by_position(version: int) -> dict[str, KnotPlayer]:
    players = map(KnotPlayer, shipped_certificate(version).knots)
    return {name: player for player in players for name in player.numbers}


def prepare_strategies(version: int) -> None:
    """Work out in advance what is otherwise worked out when first needed."""
    for player in set(_players_by_position(version).values()):
        player.prepare()


def add_strategy_proofs(worker: TablebaseWorker, version: int, board: Board, moves: list[int], enough: int) -> None:
    """Tell a worker which of some moves win by a strategy under the game's history, until it knows enough of them."""
    larger = material_of(board).pair()[0]
    if all(knot.material() != larger for knot in shipped_certificate(version).knots):
        return
    players = _players_by_position(version)
    faced: dict[str, int] = {}
    left: dict[str, int] = {}
    # What the history has spoiled: each knot that it has touched, and each entry that has stood twice.
    spoiled: set[tuple[int, KnotPlayer | None]] = set()
    turn = board.turn
    for (squares, side, entry), count in Counter(worker.recent_positions(board._game)).items():
        name = position_name(squares, side)
        (faced if side == turn else left)[name] = min(count, 2)
        if name in players:
            spoiled.add((players[name].knot.rank, players[name]))
        elif count >= 2:
            spoiled.add((entry, None))
    for move in moves:
        start = position_name(*worker.position_after(move)[:2])
        player = players.get(start)
        if player is None or player.knot.material() != larger or left.get(start) == 2:
            continue
        ways_out_hold = all(rank >= player.knot.rank for rank, owner in spoiled if owner is not player)
        if ways_out_hold and player.wins(start, faced, left | {start: left.get(start, 0) + 1}):
            worker.accept_proof(move, REPETITION_WIN - player.knot.rank - 1)
            enough -= 1
            if not enough:
                return
