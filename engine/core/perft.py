"""Counts move sequences with the search's own generator: no hash table, and the last ply counted by list length."""

import cython

if not cython.compiled:
    from .constants import ALL_MOVES
    from .intrinsics import Key, Move
    from .position import Position, generate, play
    from .signals import Alarm, is_ringing


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def count_sequences(
    position: cython.pointer[Position], depth: cython.int, moves: cython.pointer[Move], alarm: cython.pointer[Alarm]
) -> Key:
    """Count for a depth of one or more. `moves` has room for MAX_MOVES a ply."""
    count: cython.int = generate(position, moves, ALL_MOVES)
    if depth == 1:
        return count
    if depth > 2 and is_ringing(alarm):
        return 0
    after = cython.declare(Position)
    total: Key = 0
    index: cython.int
    for index in range(count):
        play(cython.address(after), position, moves[index])
        if depth == 2:
            total += generate(cython.address(after), moves + count, ALL_MOVES)
        else:
            total += count_sequences(cython.address(after), depth - 1, moves + count, alarm)
    return total
