"""The time manager: how long to think about one move. All times are milliseconds."""

from typing import NamedTuple

from ..core.search import parameters

__all__ = ["Clock"]

DEFAULT_OVERHEAD = 20
_HORIZON = 32
_MOVES_IN_RESERVE = 100
_SHORTEST = 1.0


class Clock(NamedTuple):
    """The mover's clock. The increment is earned after the move; byoyomi follows the main time."""

    remaining: float = 0
    increment: float = 0
    byoyomi: float = 0
    moves_to_go: int = 0


class PrepaidClock(Clock):
    """A clock whose `remaining` holds this move's increment already, so that all of the increment may be spent."""

    __slots__ = ()


class Budget(NamedTuple):
    """A search starts no new depth after about `target`, and stops wherever it is at `limit`."""

    target: float
    limit: float


def share_to_use(instability: float, node_fraction: float) -> float:
    """Return the share of the target after which no new depth begins.

    `instability` counts the recent changes of the best move and falls of its score. `node_fraction` is the share
    of the last depth's nodes that the best move took: the others are refuted quickly when it is far ahead.
    """
    for_instability = parameters.TIME_BASE + parameters.TIME_PER_INSTABILITY * instability
    for_node_fraction = parameters.TIME_NODE_FRACTION_BASE - parameters.TIME_PER_NODE_FRACTION * node_fraction
    return for_instability / 100 * for_node_fraction / 100


def budget_for_move(movetime: float, overhead: float) -> Budget:
    """Use nearly all of a fixed time. The overhead never takes more than half of it."""
    limit = max(_SHORTEST, movetime - overhead, movetime / 2)
    return Budget(float("inf"), limit)


def budget_for_clock(clock: Clock, overhead: float) -> Budget:
    remaining, increment, byoyomi = (max(0.0, time) for time in clock[:3])
    moves = min(clock.moves_to_go, _HORIZON) if clock.moves_to_go > 0 else _HORIZON
    if byoyomi:
        # Byoyomi comes back every move, so the main time needs no reserve and all of both may go.
        guaranteed = budget_for_move(byoyomi, overhead).limit
        share = remaining / min(moves, _HORIZON * 3 // 4) + increment
        limit = min(guaranteed + 3 * share, budget_for_move(remaining + byoyomi, overhead).limit)
        return Budget(float("inf") if share < guaranteed / 4 else guaranteed + share, limit)
    # One late move loses the game, so keep back enough for several delays.
    spendable = max(0.0, remaining - overhead * min(moves + 1, 6))
    if clock.moves_to_go <= 0:
        # Even an instant move costs some time, and in sudden death nothing pays that back.
        unpaid = max(0.0, overhead / 2 - increment)
        spendable = max(spendable / 4, spendable - _MOVES_IN_RESERVE * unpaid)
    ceiling = spendable * (0.85 if moves == 1 else 0.6 if moves <= 3 else 0.35)
    target = min(spendable / moves + 0.75 * increment, ceiling * 0.6)
    limit = max(_SHORTEST, min(4 * target, ceiling))
    if isinstance(clock, PrepaidClock):
        assured = min(remaining, increment) * 0.95 - 3 * overhead
        return Budget(max(target, assured), max(limit, assured))
    return Budget(target, limit)
