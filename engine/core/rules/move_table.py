"""Keeps one Python object for each move, so that listing moves makes none."""

from typing import Any

from cython import NULL, bint, cast, cfunc, compiled, declare, int as i32, p_void, pointer, sizeof

from henka.engine.core.constants import MAX_MOVES, NO_SQUARE, PIECES, PROMOTES, SQUARES
from henka.engine.core.native import Move, free, int64_t, native_class, native_inline, new_list, prefetch
from henka.engine.core.native.memory import require, zeroed

from .encoding import destination_of, landing_piece, origin_of
from .game import Game


@native_class
class MoveTable:
    """Only the pages of `slots` that hold a move take memory. They borrow from `made`."""

    slots = declare(pointer[p_void])
    made = declare(list)
    make = declare(object)
    list_type = declare(object)

    def __cinit__(self, make: object, list_type: type) -> None:
        """`make` is called with a move's code when that move is first needed. `legal_moves` gives a `list_type`."""
        is_alike: bint = (
            list_type.__basicsize__ == list.__basicsize__ and not list_type.__dictoffset__ | list_type.__weakrefoffset__
        )
        require(list_type.__base__ is list and is_alike, "the type is not laid out as a list")
        self.made, self.make, self.list_type = [], make, list_type
        self.slots = cast(pointer[p_void], zeroed(3 * PIECES * (SQUARES + 1) * SQUARES * sizeof(p_void)))

    if not compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        free(self.slots)

    @native_inline
    def slot_of(self, move: Move) -> pointer[p_void]:
        sort: i32 = move // PROMOTES * PIECES + landing_piece(move)
        return self.slots + (sort * (SQUARES + 1) + origin_of(move)) * SQUARES + destination_of(move)

    @cfunc
    def add(self, move: Move) -> bint:
        made = self.make(move)
        self.made.append(made)
        self.slot_of(move)[0] = cast(p_void, made)
        return True

    def move(self, code: int64_t, /) -> Any:  # noqa: ANN401
        fits_squares: bint = origin_of(code) <= NO_SQUARE and destination_of(code) < SQUARES
        require(fits_squares and landing_piece(code) < PIECES and 0 <= code < 3 * PROMOTES, "no such move")
        if self.slot_of(code)[0] == NULL:
            self.add(code)
        return cast(object, self.slot_of(code)[0])

    def legal_moves(self, game: Game, /) -> Any:  # noqa: ANN401
        moves = declare(Move[MAX_MOVES])
        found = declare(p_void[MAX_MOVES])
        count: i32 = game.list_moves(moves)
        index: i32
        for index in range(count):
            slot: pointer[p_void] = self.slot_of(moves[index])
            if slot[0] == NULL:
                self.add(moves[index])
            found[index] = slot[0]
            prefetch(slot[0])
        return new_list(self.list_type, found, count)
