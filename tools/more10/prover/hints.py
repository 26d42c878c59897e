"""Reads off the tablebase a winning move for every position that the proof of the start needs."""

import lzma
from collections.abc import Callable, Iterator
from typing import Any

from henka.engine.games.more10.tablebase.core.constants import OPEN_ENTRY

from ..checker.hints import is_endgame
from ..checker.rules import canonical, successors
from ..checker.start import follow

# A guess at how the number of hints that a win needs grows with each ply of its length.
_GROWTH = 1.25


class HintFinder:
    """Keeps the proof small: it prefers a move that is proven already, and then the one with the least left to do."""

    def __init__(self, entry_of: Callable[[str], int]) -> None:
        self.hints: dict[str, str] = {}
        self._entry_of = entry_of
        self._lost: set[str] = set()

    def prove(self, won: str) -> None:
        position = canonical(won)
        if position in self.hints or is_endgame(position):
            return
        wins = [after for after in successors(position) if self._entry_of(after) % 2 == 0]
        reply = next((after for after in wins if is_endgame(after) or canonical(after) in self._lost), None)
        if reply is None:
            reply = min((after for after in wins if self._makes_progress(position, after)), key=self._work_left)
            for after in successors(reply):
                self.prove(after)
            self._lost.add(canonical(reply))
        self.hints[position] = reply

    def _makes_progress(self, position: str, after: str) -> bool:
        return after.count(".") > position.count(".") or self._entry_of(after) < self._entry_of(position)

    def _work_left(self, reply: str) -> float:
        unproven = (
            after for after in successors(reply) if not is_endgame(after) and canonical(after) not in self.hints
        )
        return sum(_GROWTH ** self._entry_of(after) for after in unproven)


def _side_moves(start: dict[str, Any]) -> Iterator[str]:
    """Yield what any move from the lines leads to, and any quiet move from the pivot's zone."""
    for position in follow(start["lines"]):
        yield from successors(position.name)
    for name in (start["pivot"], *start["after_pivot"]):
        yield from (after for after in successors(name) if after.count(".") == name.count("."))


def find_hints(start: dict[str, Any], entry_of: Callable[[str], int]) -> dict[str, str]:
    finder = HintFinder(entry_of)
    for name in sorted(_side_moves(start), key=entry_of):
        if entry_of(name) != OPEN_ENTRY:
            finder.prove(name)
    return finder.hints


def hints_file(hints: dict[str, str]) -> bytes:
    return lzma.compress("".join(f"{position} {reply}\n" for position, reply in sorted(hints.items())).encode())
