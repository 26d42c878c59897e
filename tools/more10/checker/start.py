"""The start, by strategy stealing.

A game is finite and has no draw, so whoever is to move in the pivot either wins it or loses it. Which of the two is not
known. But it is the same for both colours, and after any play along the certificate's lines. So the game is played out
under each assumption, with the repetition rule, until it reaches the pivot or a hint.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from .flaws import FlawError, demand
from .rules import START, after_move, canonical, mirrored, successors

ASSUMPTIONS = {"mover_wins_pivot": True, "mover_loses_pivot": False}


class Position(NamedTuple):
    name: str
    black_moves: bool

    def successors(self) -> list["Position"]:
        return [Position(after, not self.black_moves) for after in successors(self.name)]

    def after(self, move: str) -> "Position":
        name = after_move(self.name, move, self.black_moves)
        if name is None:
            raise FlawError(f"{move} is not a move of {'Black' if self.black_moves else 'White'} in {self.name}")
        return Position(name, not self.black_moves)


FIRST = Position(START, black_moves=False)
# For each position on the lines, those to which they go on.
Lines = dict[Position, list[Position]]


def follow(lines: list[str]) -> Lines:
    onward = defaultdict(list)
    for line in lines:
        position = FIRST
        for move in line.split():
            onward[position].append(position.after(move))
            position = position.after(move)
    return dict(onward)


def check_history_is_harmless(lines: Lines, zone: list[str], hints: Mapping[str, str]) -> None:
    """Demand that no play along the lines can change the result of the pivot or of a hint.

    The zone holds the pivot. Play leaves it only by a capture, after which no earlier position can recur, or for a
    hint. Neither the zone nor the hints hold a position of the lines, and the hints hold none of the zone.
    """
    for name in zone:
        for after in successors(name):
            is_capture = after.count(".") > name.count(".")
            demand(is_capture or after in zone or canonical(after) in hints, f"play leaves the zone for {after}")
    earlier = [position.name for position in lines]
    demand(set(zone).isdisjoint(earlier), "play can return from the pivot to the lines")
    hinted = {*hints, *hints.values()}
    for name in earlier + zone:
        demand(hinted.isdisjoint((name, mirrored(name))), f"the hints pass through {name}, which may have stood before")


class Assumption(NamedTuple):
    mover_wins_pivot: bool
    pivot: str
    lines: Lines
    hints: Mapping[str, str]

    def wins(self, black: bool, game: list[Position]) -> bool:
        """Tell whether Black, or else White, is proven to win a game that has gone through these positions."""
        position = game[-1]
        is_to_move = position.black_moves == black
        if game.count(position) == 3:
            return is_to_move
        if position.name == self.pivot:
            return is_to_move == self.mover_wins_pivot
        if position not in self.lines:
            return is_to_move and canonical(position.name) in self.hints
        if is_to_move:
            return any(self.wins(black, [*game, after]) for after in self.lines[position])
        return all(self.wins(black, [*game, after]) for after in position.successors())


def check_start(certificate: dict[str, Any], hints: Mapping[str, str]) -> None:
    """Demand that under each assumption the move named for it wins, and every other loses. The hints must be right."""
    demand(certificate["version"] == 1, "unknown version")
    lines = follow(certificate["lines"])
    pivot = certificate["pivot"]
    check_history_is_harmless(lines, [pivot, *certificate["after_pivot"]], hints)
    for case, mover_wins in ASSUMPTIONS.items():
        assumption = Assumption(mover_wins, pivot, lines, hints)
        move = certificate["winning_move"][case]
        chosen = FIRST.after(move)
        demand(assumption.wins(black=False, game=[FIRST, chosen]), f"{move} is not proven to win ({case})")
        for other in set(FIRST.successors()) - {chosen}:
            demand(assumption.wins(black=True, game=[FIRST, other]), f"{move} is not proven to win alone ({case})")
