"""Telling a pair of games that has been played before, and so is no new evidence."""

import copy
import functools
from collections.abc import Hashable
from typing import Self, TypeVar

from henka.engine import Board

from .counted_game import CountedGame

_Value = TypeVar("_Value")
_Starts = tuple[str, str, str]  # the variant, and the first position of either game
_Place = tuple[_Starts, str, str]  # and the moves that lead on from those


class PlayedPairs:
    """A pair is a repeat if the same engines played both its games before, move for move.

    That holds from the start, wherever the opening ended, and from the opening's end, by whatever moves it was reached.
    """

    def __init__(self) -> None:
        # By a hash of the moves. Setting positions up is slow, so it waits until the same moves come a second time.
        self._first_places: dict[int, _Place] = {}
        self._positions: set[Hashable] = set()

    def __deepcopy__(self, _: object) -> Self:
        twin = copy.copy(self)
        twin._first_places, twin._positions = self._first_places.copy(), self._positions.copy()
        return twin

    def add(self, one: CountedGame, other: CountedGame) -> bool:
        """Note a pair, and tell whether it is new."""
        if one.first > other.first:
            one, other = other, one
        names, there, back = (one.first, one.second), one.moves, other.moves
        at_start = _shared(((there.variant, there.start, back.start), "", ""))
        is_new = self._add(hash((names, there.whole, back.whole)), at_start)
        if not (there.opening or back.opening):
            return is_new
        after_opening = at_start[0], _shared(there.opening), _shared(back.opening)
        return self._add(hash((names, there.played, back.played)), after_opening) and is_new

    def _add(self, moves: int, place: _Place) -> bool:
        earlier = self._first_places.get(moves)
        if earlier is None:
            self._first_places[moves] = place
            return True
        if earlier == place:
            return False
        self._positions.add((moves, _positions_at(earlier)))
        key = moves, _positions_at(place)
        is_new = key not in self._positions
        self._positions.add(key)
        return is_new


@functools.lru_cache(maxsize=16)
def _shared(value: _Value) -> _Value:
    """Return an equal value of a moment ago, if there was one, so that memory holds it once."""
    return value


@functools.lru_cache(maxsize=1024)
def _positions_at(place: _Place) -> Hashable:
    (variant, start, other_start), moves, other_moves = place
    key = _position(variant, start, moves)
    return key, key if (start, moves) == (other_start, other_moves) else _position(variant, other_start, other_moves)


def _position(variant: str, start: str, moves: str) -> Hashable:
    try:
        board = Board(variant, start)
        for move in moves.split():
            board.push(move)
    except ValueError:  # another manager's game or notation
        return start, moves
    return board.key
