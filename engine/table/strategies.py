"""Plays the certificate's strategies inside a knot, where the table's entries no longer hold."""

from collections import Counter
from functools import cache, cached_property

from ..board import Board
from ..core import TableWorker
from ..core.constants import REPETITION_WIN
from .certificate import NO_GUARD, Knot, mirror_name, position_name, shipped_certificate
from .materials import material_of


class Strategy:
    """A reply to each position faced. Every way from a reply back to itself passes the reply's guard, a position
    that the opponent enters, so the reply cannot stand more often than the guard still can, plus once if it can be
    reached without passing it."""

    def __init__(self, knot: Knot, steps: list[list[int]]) -> None:
        self._moves = knot.moves
        self._replies = {step[0]: step[1] for step in steps}
        self._guards = {step[1]: step[2] if len(step) > 2 else step[0] for step in steps}

    def wins(self, start: int, faced: Counter[int], left: Counter[int]) -> bool:
        """The opponent is to move at `start`. `faced` and `left` count the positions that it and we have entered."""
        threats = [position for position in self._moves[start] if faced[position] < 2]
        if not all(position in self._replies for position in threats):
            return False
        for reply, guard in self._guards.items():
            spare = 2 - left[reply] - (0 if guard == NO_GUARD else max(0, 2 - faced[guard]))
            if spare < 0 or (spare == 0 and not self.unguarded_ways[reply].isdisjoint(threats)):
                return False
        return True

    @cached_property
    def unguarded_ways(self) -> dict[int, set[int]]:
        """For each reply, the positions faced from which it can be reached without passing its guard."""
        leading_to: dict[int, list[int]] = {position: [] for position in self._replies}
        answered_by: dict[int, list[int]] = {reply: [] for reply in self._guards}
        for position, reply in self._replies.items():
            answered_by[reply].append(position)
            for threat in self._moves[reply]:
                leading_to[threat].append(position)
        ways = {}
        for reply, guard in self._guards.items():
            found = {guard}
            pending = list(answered_by[reply])
            while pending:
                position = pending.pop()
                if position not in found:
                    found.add(position)
                    pending += leading_to[position]
            ways[reply] = found - {guard}
        return ways


class KnotPlayer:
    def __init__(self, knot: Knot) -> None:
        self.knot = knot
        self.numbers = {name: number for number, name in enumerate(knot.positions)}

    @cached_property
    def _strategies(self) -> list[Strategy]:
        return [Strategy(self.knot, steps) for steps in self.knot.strategies]

    def prepare(self) -> None:
        for strategy in self._strategies:
            _ = strategy.unguarded_ways

    def wins(self, start: str, faced: list[str], left: list[str]) -> bool:
        """The certificate lists one of each two strategies that mirror each other."""
        for numbers in (self.numbers, self._mirrored_numbers):
            visits = [Counter(numbers[name] for name in names if name in numbers) for names in (faced, [*left, start])]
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
def _players_by_position() -> dict[str, KnotPlayer]:
    players = map(KnotPlayer, shipped_certificate().knots)
    return {name: player for player in players for name in player.numbers}


def prepare_strategies() -> None:
    """Work out in advance what is otherwise worked out when first needed."""
    for player in set(_players_by_position().values()):
        player.prepare()


def add_strategy_proofs(worker: TableWorker, board: Board, moves: list[int], enough: int) -> None:
    """Tell a worker which of some moves win by a strategy under the game's history, until it knows enough of them."""
    larger = material_of(board).pair()[0]
    if all(knot.material() != larger for knot in shipped_certificate().knots):
        return
    players = _players_by_position()
    recent = worker.recent_positions(board._game)
    history = Counter((position_name(squares, side), side, entry) for squares, side, entry in recent)
    faced, left = (
        [name for name, side, _ in history.elements() if side == turn] for turn in (board.turn, 1 - board.turn)
    )
    for move in moves:
        squares, side = worker.position_after(move)
        start = position_name(squares, side)
        player = players.get(start)
        if player is None or player.knot.material() != larger or left.count(start) >= 2:
            continue
        spoiled = (
            players[name].knot.rank if name in players else entry
            for (name, _, entry), count in history.items()
            if players.get(name) is not player and (name in players or count >= 2)
        )
        if all(rank >= player.knot.rank for rank in spoiled) and player.wins(start, faced, left):
            worker.accept_proof(move, REPETITION_WIN - player.knot.rank - 1)
            enough -= 1
            if not enough:
                return
