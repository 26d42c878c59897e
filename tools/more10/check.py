"""Checks the certificate of MORE10's repetition fights. It shares no code with Henka and needs no table.

    python tools/more10/check.py engine/games/more10/tablebase/knots.json

A position is its ten squares from a1, b1 to b5 as the side to move sees them, its pieces in upper case. Results
hold for a game that starts there, or has just had a capture. They are found in order, and each rests on earlier
ones alone, so the winner never returns to a position, or to a knot that it has left.
"""

import json
import sys
from collections import Counter, defaultdict
from itertools import combinations, product
from pathlib import Path
from typing import Any

PREY = {"U": "dk", "D": "tk", "T": "uk", "K": "UDTKudtk"}
STRIDE = {"U": 1, "D": 2, "T": 3, "K": 1}
NO_GUARD = -1


class FlawError(Exception):
    """The certificate does not prove what it claims."""


def demand(condition: object, flaw: str) -> None:
    if not condition:
        raise FlawError(flaw)


def landings(piece: str, origin: int) -> list[tuple[int, str, str]]:
    """Return each destination with what may stand there and what the piece may become."""
    rank, file = divmod(origin, 2)
    squares = [(rank, 1 - file), (rank + 1, 1 - file), (rank + STRIDE[piece], file)]
    squares += [(rank - back, file) for back in range(1, STRIDE[piece] + 1)]
    squares += [(rank - 1, 1 - file)] if piece == "K" else []
    return [
        (
            2 * to_rank + to_file,
            "." + (PREY[piece] if abs(to_rank - rank) <= 1 else PREY[piece].replace("k", "")),
            "K" if piece == "K" else "UDTK" if to_rank == 4 else "UDT".replace(piece, ""),
        )
        for to_rank, to_file in squares
        if 0 <= to_rank <= 4
    ]


LANDINGS = {(piece, origin): landings(piece, origin) for piece in "UDTK" for origin in range(10)}


def successors(position: str) -> list[str]:
    found = []
    for origin, piece in enumerate(position):
        if piece.isupper():
            seen_by_other = (position[:origin] + "." + position[origin + 1 :])[::-1].swapcase()
            for to, may_stand_there, new_kinds in LANDINGS[piece, origin]:
                if position[to] in may_stand_there:
                    found += [seen_by_other[: 9 - to] + kind + seen_by_other[10 - to :] for kind in new_kinds.lower()]
    return found


def mirrored(position: str) -> str:
    return "".join(position[square ^ 1] for square in range(10))


def all_positions(most_pieces: int) -> list[str]:
    """Return those with up to so many pieces a side, and those in which the mover has none left."""
    positions = []
    for movers, waiters in product(range(most_pieces + 1), range(1, most_pieces + 1)):
        for own in combinations(range(10), movers):
            for other in combinations(sorted(set(range(10)) - set(own)), waiters):
                choices = ["UDTK" if square in own else "udtk" if square in other else "." for square in range(10)]
                positions += map("".join, product(*choices))
    return positions


class Results:
    """`wins` tells, of each position that is decided, whether the side to move wins it."""

    def __init__(self, most_pieces: int, tied: set[str]) -> None:
        self.wins: dict[str, bool] = {}
        self.tied = tied
        self.predecessors = defaultdict(list)
        self.moves_left = {}
        for position in all_positions(most_pieces):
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
    sealed = {numbers[name] for name in names if all(after in numbers or wins.get(after) for after in successors(name))}
    proven = {}
    for steps in knot["strategies"]:
        for starts, mover_wins in zip(winning_starts(steps, moves, sealed), (True, False), strict=True):
            proven |= {name: mover_wins for start in starts for name in (names[start], mirrored(names[start]))}
    claimed = {names[number]: True for number in knot["won"]} | {names[number]: False for number in knot["lost"]}
    demand(claimed.items() <= proven.items(), "no strategy proves a claim")
    demand(sealed.issuperset(knot["lost"]), "a lost position has a way out")
    return claimed


def check(certificate: dict[str, Any]) -> dict[str, bool]:
    """Return whether the side to move wins, for every position of the knots' material that is decided."""
    demand(certificate["version"] == 1, "unknown version")
    tied = [name for knot in certificate["knots"] for name in knot["positions"]]
    demand(len(tied) == len(set(tied)), "two knots share a position")
    results = Results(max(sum(map(is_of, name)) for name in tied for is_of in (str.isupper, str.islower)), set(tied))
    for knot in certificate["knots"]:
        results.add(knot_results(knot, results.wins))
    return results.wins


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    try:
        wins = check(json.loads(Path(sys.argv[1]).read_text(encoding="ascii")))
    except FlawError as flaw:
        sys.exit(f"The certificate is wrong: {flaw}.")
    counts = Counter((sum(map(str.isupper, name)), sum(map(str.islower, name)), won) for name, won in wins.items())
    print("The certificate holds. Positions decided, with or without the repetition rule:")
    for movers, waiters in sorted({key[:2] for key in counts if key[0]}):
        print(f"{movers}v{waiters}: {counts[movers, waiters, True]:,} won, {counts[movers, waiters, False]:,} lost")


if __name__ == "__main__":
    main()
