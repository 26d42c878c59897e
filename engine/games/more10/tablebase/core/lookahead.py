"""The search's last plies, on the guide's lists of moves. They cost far less there, but prove nothing."""

from cython import address, cast, declare, float as f32, int as i32, pointer

from henka.engine.core.native import memcpy, native, native_inline

from .constants import DECIDED, FORESEEN_WIN
from .guide import Guide, weight_of_moves


@native_inline
def guess_from(weight: f32) -> i32:
    """Return about 64 for each doubling from 1. It is read off the bits, so no maths library can change it."""
    bits = declare(i32)
    memcpy(address(bits), address(weight), 4)
    return cast(i32, bits >> 17) - 127 * 64


@native
def look_ahead(guide: pointer[Guide], number: i32, depth: i32, plies_left: i32, alpha: i32, beta: i32) -> i32:
    """A forced move costs no depth."""
    if number >= guide.expanded:
        return -guess_from(guide.weights[number])
    if guide.proven[number]:
        return FORESEEN_WIN + plies_left
    count: i32 = 0
    index: i32
    for index in range(guide.first_moves[number], guide.first_moves[number + 1]):
        count += guide.visits_left[guide.moves[index]] > 0
    if not count:
        return -FORESEEN_WIN - plies_left
    depth -= count > 1
    if depth < 0 or not plies_left:
        return guess_from(weight_of_moves(guide, number))
    best: i32 = -DECIDED
    for index in range(guide.first_moves[number], guide.first_moves[number + 1]):
        after: i32 = guide.moves[index]
        if guide.visits_left[after] > 0:
            guide.visits_left[after] -= 1
            best = max(best, -look_ahead(guide, after, depth, plies_left - 1, -beta, -max(alpha, best)))
            guide.visits_left[after] += 1
            if best >= beta:
                break
    return best
