"""Who plays whom, from which opening, and what is left to play."""

from collections.abc import Iterator
from itertools import combinations, count
from typing import NamedTuple


class Pairing(NamedTuple):
    game: int  # from 1
    first: int  # indexes of engines
    second: int
    opening: int  # from 1


def round_pairings(engines: int, gauntlet: int) -> list[tuple[int, int]]:
    """Return one round's meetings: all against all, or the first `gauntlet` engines against the rest."""
    everyone = combinations(range(engines), 2)
    return [(one, other) for one, other in everyone if not gauntlet or one < gauntlet <= other]


def partner(game: int) -> int:
    """Return the other game of a game's pair."""
    return game + 1 if game % 2 else game - 1


class GameSet:
    """A set of game numbers that stays small while they arrive roughly in order."""

    def __init__(self) -> None:
        self._all_up_to = 0
        self._later: set[int] = set()

    def __contains__(self, game: int) -> bool:
        return game <= self._all_up_to or game in self._later

    def add(self, game: int) -> None:
        self._later.add(game)
        while self._all_up_to + 1 in self._later:
            self._all_up_to += 1
            self._later.remove(self._all_up_to)

    def missing(self) -> Iterator[int]:
        """Yield, without end, the numbers that are not in the set when their turn comes."""
        return (game for game in count(self._all_up_to + 1) if game not in self)


class Schedule:
    """A game's number decides everything about it, so any run of a match plays the same game under that number."""

    def __init__(self, engines: int, gauntlet: int) -> None:
        self._pairings = round_pairings(engines, gauntlet)

    def __len__(self) -> int:
        """Return the pairs of one round."""
        return len(self._pairings)

    def pairing(self, game: int) -> Pairing:
        pair, swapped = divmod(game - 1, 2)
        round_index, meeting = divmod(pair, len(self._pairings))
        one, other = self._pairings[meeting]
        return Pairing(game, other if swapped else one, one if swapped else other, round_index + 1)
