"""A linear relaxation of "no two positions share a reply", which tells the SAT solver what it cannot count for itself.

Give each position that the winner faces a weight, and let that weight flow along its moves to the replies. No move of
the opponent's may lead from a reply to a lighter position. A strategy without shared replies is such a flow with
weights of 0 and 1, so what holds for every flow holds for every such strategy.
"""

from itertools import compress
from typing import NamedTuple

import numpy
from scipy import sparse
from scipy.optimize import linprog

Edge = tuple[int, int]


class Relaxation(NamedTuple):
    playable: set[Edge]
    """The winner's moves that some flow uses."""
    tight: set[Edge]
    """The opponent's moves whose two ends weigh the same in every flow."""


def relax(moves: list[list[int]], sealed: set[int], mirrors: list[int]) -> Relaxation:
    """Flows can be added, scaled and mirrored, so one symmetric flow is positive wherever any flow is."""
    replies = _possible_replies(moves, sealed)
    plays = [(faced, reply) for faced, afters in enumerate(moves) for reply in afters if reply in replies]
    threats = [(reply, faced) for reply in replies for faced in moves[reply]]
    if not plays:
        return Relaxation(set(), set())

    def merged(edge: Edge) -> Edge:
        return min(edge[0], mirrors[edge[0]]), min(edge[1], mirrors[edge[1]])

    # A position and its mirror image have one weight between them.
    shares = [1 if mirror == position else 0.5 for position, mirror in enumerate(mirrors)]
    flowing, slack = _widest_flow(sorted(set(map(merged, plays))), sorted(set(map(merged, threats))), shares)
    return Relaxation(
        {play for play in plays if merged(play) in flowing},
        {threat for threat in threats if merged(threat) not in slack},
    )


def _possible_replies(moves: list[list[int]], replies: set[int]) -> set[int]:
    """Drop each reply from which the opponent can move to a position that has none."""
    while hopeless := {reply for reply in replies if any(replies.isdisjoint(moves[faced]) for faced in moves[reply])}:
        replies = replies - hopeless
    return replies


def _widest_flow(plays: list[Edge], threats: list[Edge], shares: list[float]) -> tuple[set[Edge], set[Edge]]:
    """Return the plays that can carry weight, and the threats that can lead to a heavier position."""

    def ends(edges: list[Edge], end: int) -> sparse.csr_array:
        columns = [edge[end] for edge in edges]
        return sparse.csr_array((numpy.ones(len(edges)), (range(len(edges)), columns)), (len(edges), len(shares)))

    weigh = sparse.diags_array(shares, dtype=float)
    gains = ends(threats, 1) @ weigh @ ends(plays, 0).T - ends(threats, 0) @ weigh @ ends(plays, 1).T
    balance = sparse.hstack([gains, -sparse.eye_array(len(threats))])
    # Each flow and each gain is a part of at most 1, whose sum is maximised, and an unbounded rest.
    count = len(plays) + len(threats)
    solution = linprog(
        [-1] * count + [0] * count,
        A_eq=sparse.hstack([balance, balance]),
        b_eq=numpy.zeros(len(threats)),
        bounds=[(0, 1)] * count + [(0, None)] * count,
        method="highs-ipm",  # The simplex method stalls: every vertex is degenerate.
    )
    if not solution.success:
        raise ArithmeticError(f"the relaxation was not solved: {solution.message}")
    flows, slacks = numpy.split(solution.x[:count] > 0.5, [len(plays)])
    return set(compress(plays, flows)), set(compress(threats, slacks))
