"""What follows, for a position of any game, from the answers of dispatch.py."""

from cython import address, bint, cast, declare, int as i32, pointer, void

from henka.engine.core.constants import MAX_MOVES, ONGOING, SECOND_SIDE
from henka.engine.core.native import Move, int64_t, native, native_inline

from .dispatch import (
    AttackMaps,
    PolicyContext,
    Position,
    checkers_of,
    find_attack_maps,
    find_check_squares,
    find_policy_context,
    generate_to,
    judge_cycle,
    key_of,
    piece_on,
    repetition_limit,
    square_count,
)
from .encoding import destination_of, landing_piece
from .key_history import KeyHistory, last_key, push_key


@native_inline
def in_check(position: pointer[Position]) -> bint:
    return checkers_of(position) != 0


@native_inline
def captures_enemy(position: pointer[Position], move: Move) -> bint:
    victim: i32 = piece_on(position, destination_of(move))
    return victim != 0 and (victim ^ landing_piece(move)) & SECOND_SIDE != 0


@native
def generate_matching(position: pointer[Position], moves: pointer[Move], pattern: int64_t) -> i32:
    """Write the legal moves that fit a pattern, which may be any number. Its destination always counts."""
    wanted: Move = cast(Move, pattern)
    mask: Move = ~cast(Move, pattern >> 32) | 255
    if destination_of(wanted) >= square_count(position):
        return 0
    count: i32 = 0
    index: i32
    for index in range(generate_to(position, moves, destination_of(wanted))):
        moves[count] = moves[index]
        count += (moves[index] ^ wanted) & mask == 0
    return count


@native
def is_legal(position: pointer[Position], move: Move) -> bint:
    """Unlike `is_still_legal`, this takes any number."""
    moves = declare(Move[MAX_MOVES])
    return generate_matching(position, moves, move) != 0


@native
def policy_context_from_scratch(position: pointer[Position], context: pointer[PolicyContext], last: Move) -> void:
    """A search has the attack maps already."""
    maps = declare(AttackMaps)
    find_attack_maps(position, address(maps))
    find_check_squares(position, context.checks)
    find_policy_context(position, address(maps), context, last)


@native_inline
def push_position(keys: pointer[KeyHistory], position: pointer[Position]) -> void:
    push_key(keys, key_of(position), in_check(position))


@native_inline
def repetition_verdict(keys: pointer[KeyHistory], position: pointer[Position]) -> i32:
    """Return the result for the side to move at the end of `keys`. `position` is any of the same game."""
    if last_key(keys).occurrences < repetition_limit(position):
        return ONGOING
    return judge_cycle(position, keys, repetition_limit(position))
