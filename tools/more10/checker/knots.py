"""The endgames: a retrograde analysis of every position with few pieces, carried on from the strategies of the knots.

Results hold for a game that starts there, or has just had a capture. They are found in order, and each rests on earlier
ones alone, so the winner never returns to a position, or to a knot that it has left.
"""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from .flaws import demand
from .rules import all_positions, mirrored, most_pieces, successors

ENDGAME_PIECES = 2
NO_GUARD = -1


class Results:
    """`wins` tells, of each position that is decided, whether the side to move wins it."""

    def __init__(self, limit: int, tied: set[str]) -> None:
        self.wins: dict[str, bool] = {}
        self.tied = tied
        self.predecessors = defaultdict(list)
        self.moves_left = {}
        for position in all_positions(limit):
            afters = successors(position)
            self.moves_left[position] = len(afters)
            for after in afters:
                self.predecessors[after].append(position)
        self.add({position: False for position, count in self.moves_left.items() if not count})

    def add(self, proven: dict[str, bool]) -> None:
        """Add results and what follows from them. A position of a knot follows from nothing but a strategy."""
        self.wins |= proven
        pending = list(proven)
        for after in pending:
            for position in self.predecessors[after]:
                self.moves_left[position] -= 1
                is_decided = not self.wins[after] or not self.moves_left[position]
                if is_decided and position not in self.wins and position not in self.tied:
                    self.wins[position] = not self.wins[after]
                    pending.append(position)


def winning_starts(steps: list[list[int]], moves: list[list[int]], sealed: set[int]) -> tuple[set[int], set[int]]:
    """Return the positions that a strategy wins for the side to move, and those that it wins for the other.

    The opponent cannot enter a guard three times. If all play from the start to a reply, and from the reply back to
    itself, passes the reply's guard, then the reply never stands three times either. Nor does one that play cannot
    come back to. So the winner always has a safe move, and the game is finite.
    """
    replies = {step[0]: step[1] for step in steps}
    guards = {step[1]: step[2] if len(step) > 2 else step[0] for step in steps}
    demand(all(reply in moves[faced] for faced, reply in replies.items()), "a reply is not a move")
    demand(all(reply in sealed for reply in guards), "a reply lets the opponent out of the knot")
    demand(all(faced in replies for reply in guards for faced in moves[reply]), "a position has no reply")
    won = set(replies)
    lost = {start for start in sealed if all(faced in replies for faced in moves[start])}
    for target, guard in guards.items():
        unguarded: set[int] = set()
        while more := {
            faced
            for faced, reply in replies.items()
            if faced != guard and faced not in unguarded and (reply == target or not unguarded.isdisjoint(moves[reply]))
        }:
            unguarded |= more
        demand(unguarded.isdisjoint(moves[target]), "play can return to a reply without passing its guard")
        if guard != NO_GUARD:
            won -= unguarded
            lost = {start for start in lost if start != target and unguarded.isdisjoint(moves[start])}
    return won, lost


def knot_results(knot: dict[str, Any], wins: dict[str, bool]) -> dict[str, bool]:
    names = knot["positions"]
    numbers = {name: number for number, name in enumerate(names)}
    demand(all(mirrored(name) in numbers for name in names), "a knot lacks a mirror image")
    moves = [sorted(numbers[after] for after in successors(name) if after in numbers) for name in names]
    demand(moves == knot["moves"], "the moves are wrong")
    numbered = [*knot["won"], *knot["lost"], *(at for steps in knot["strategies"] for step in steps for at in step[:2])]
    demand(all(0 <= number < len(names) for number in numbered), "a number names no position")
    sealed = {numbers[name] for name in names if all(after in numbers or wins.get(after) for after in successors(name))}
    proven: dict[str, bool] = {}
    for steps in knot["strategies"]:
        for starts, mover_wins in zip(winning_starts(steps, moves, sealed), (True, False), strict=True):
            proven |= {name: mover_wins for start in starts for name in (names[start], mirrored(names[start]))}
    claimed = {names[number]: True for number in knot["won"]} | {names[number]: False for number in knot["lost"]}
    demand(claimed.items() <= proven.items(), "no strategy proves a claim")
    demand(sealed.issuperset(knot["lost"]), "a lost position has a way out")
    return claimed


def read_knots(paths: list[Path]) -> list[dict[str, Any]]:
    files = [json.loads(path.read_bytes()) for path in paths]
    demand(all(file["version"] == 1 for file in files), "unknown version")
    return [knot for file in files for knot in file["knots"]]


def check_knots(knots: list[dict[str, Any]]) -> dict[str, bool]:
    """Return whether the side to move wins, for every position of the knots' material that is decided."""
    tied = [name for knot in knots for name in knot["positions"]]
    demand(len(tied) == len(set(tied)), "two knots share a position")
    demand(all(re.fullmatch("[.UDTKudtk]{10}", name) for name in tied), "a knot holds what is no position")
    pieces = max(map(most_pieces, tied))
    demand(pieces <= ENDGAME_PIECES, "a knot is no endgame")
    results = Results(pieces, set(tied))
    for knot in knots:
        results.add(knot_results(knot, results.wins))
    return results.wins
