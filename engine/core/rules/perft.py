"""Counts move sequences with the search's own generator: no hash table, and the last ply counted by list length."""

from cython import address, declare, int as i32, pointer

from henka.engine.core.constants import ALL_MOVES
from henka.engine.core.native import Key, Move, native
from henka.engine.core.native.stop_flag import StopFlag, should_stop

from .dispatch import Position, generate, play


@native
def perft_nodes(position: pointer[Position], depth: i32, moves: pointer[Move], stop_flag: pointer[StopFlag]) -> Key:
    """Count for a depth of one or more. `moves` has room for MAX_MOVES a ply."""
    count: i32 = generate(position, moves, ALL_MOVES)
    if depth == 1:
        return count
    if depth > 2 and should_stop(stop_flag):
        return 0
    after = declare(Position)
    total: Key = 0
    index: i32
    for index in range(count):
        play(address(after), position, moves[index])
        if depth == 2:
            total += generate(address(after), moves + count, ALL_MOVES)
        else:
            total += perft_nodes(address(after), depth - 1, moves + count, stop_flag)
    return total
