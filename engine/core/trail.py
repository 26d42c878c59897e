"""The positions of a game or a search line, chained by hash, and each game's repetition rule."""

import cython

if not cython.compiled:
    from .constants import DRAWN, LOST, MORE10, ONGOING, TRAIL_BUCKETS, WON
    from .intrinsics import Key
    from .position import Position, in_check, key_of

Footprint = cython.struct(
    key=Key,
    next_in_bucket=cython.int,
    previous=cython.int,  # the last occurrence of the same position, or -1
    occurrences=cython.int,
    checks=cython.int,  # how many moves in a row the side that just moved has given check
)
# Buckets and `next_in_bucket` hold an index plus one, so that zeroed memory is an empty trail.
Trail = cython.struct(steps=cython.pointer[Footprint], length=cython.int, buckets=cython.sint[TRAIL_BUCKETS])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def bucket_of(key: Key) -> cython.int:
    return key & (TRAIL_BUCKETS - 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def last_step(trail: cython.pointer[Trail]) -> cython.pointer[Footprint]:
    return trail.steps + trail.length - 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def extend_trail(trail: cython.pointer[Trail], position: cython.pointer[Position]) -> cython.void:
    """Record the next position. The caller has made room for it."""
    key: Key = key_of(position)
    step: cython.pointer[Footprint] = trail.steps + trail.length
    step.key = key
    step.checks = 0
    if in_check(position):
        step.checks = 1 + (trail.steps[trail.length - 2].checks if trail.length >= 2 else 0)
    step.next_in_bucket = trail.buckets[bucket_of(key)]
    earlier: cython.int = step.next_in_bucket - 1
    while earlier >= 0 and trail.steps[earlier].key != key:
        earlier = trail.steps[earlier].next_in_bucket - 1
    step.previous = earlier
    step.occurrences = 1 + (trail.steps[earlier].occurrences if earlier >= 0 else 0)
    trail.length += 1
    trail.buckets[bucket_of(key)] = trail.length


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def shorten_trail(trail: cython.pointer[Trail]) -> cython.void:
    step: cython.pointer[Footprint] = last_step(trail)
    trail.buckets[bucket_of(step.key)] = step.next_in_bucket
    trail.length -= 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def final_occurrence(game: cython.int) -> cython.int:
    """Return which occurrence of a position ends the game."""
    return 3 if game == MORE10 else 4


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def judge_cycle(trail: cython.pointer[Trail], game: cython.int, occurrences: cython.int) -> cython.int:
    """Return the result for the side to move if the last `occurrences` of its position ended the game."""
    if game == MORE10:
        return WON
    last: cython.int = trail.length - 1
    first: cython.int = last
    _: cython.int
    for _ in range(occurrences - 1):
        first = trail.steps[first].previous
    moves_each: cython.int = (last - first) // 2
    if trail.steps[last].checks >= moves_each:
        return WON
    return LOST if trail.steps[last - 1].checks >= moves_each else DRAWN


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def repetition_verdict(trail: cython.pointer[Trail], game: cython.int) -> cython.int:
    if last_step(trail).occurrences < final_occurrence(game):
        return ONGOING
    return judge_cycle(trail, game, final_occurrence(game))
