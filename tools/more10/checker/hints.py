"""Wins with more pieces than the endgames have. A hint names a position and what its winning move leads to.

The winner follows the hints, or their mirror images, until the game ends or a capture leads to an endgame that it wins.
They hold no cycle, so no position stands twice on the way. They therefore win after any history that holds none of
their positions.
"""

import lzma
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from .flaws import FlawError, demand
from .knots import ENDGAME_PIECES
from .rules import canonical, most_pieces, successors


def read_hints(path: Path) -> dict[str, str]:
    return dict(line.split() for line in lzma.decompress(path.read_bytes()).decode("ascii").splitlines())


def is_endgame(position: str) -> bool:
    return most_pieces(position) <= ENDGAME_PIECES


def check_hints(hints: Mapping[str, str], endgames: Mapping[str, bool]) -> None:
    """Demand that the side to move wins every hinted position. `endgames` says which of those it wins or loses."""
    rests_on = {}
    for position, reply in hints.items():
        # So an endgame is only ever entered by a capture, which leaves all history behind.
        demand(not is_endgame(position), f"{position} is an endgame, which takes no hint")
        demand(reply in successors(position), f"the hint for {position} is not a move")
        if is_endgame(reply):
            demand(endgames.get(reply) is False, f"the hint for {position} leads to an endgame that is not won")
        else:
            rests_on[position] = _hints_after(reply, hints, endgames)
    try:
        TopologicalSorter(rests_on).prepare()
    except CycleError as error:
        raise FlawError(f"the hints go round in a circle through {error.args[1][0]}") from None


def _hints_after(reply: str, hints: Mapping[str, str], endgames: Mapping[str, bool]) -> list[str]:
    """Demand an answer to each of the loser's moves, and return those that are hints."""
    needed = []
    for after in successors(reply):
        if is_endgame(after):
            demand(endgames.get(after), f"the loser escapes from {reply} to the endgame {after}")
        else:
            needed.append(canonical(after))
            demand(needed[-1] in hints, f"the loser escapes from {reply} to {after}, which has no hint")
    return needed
