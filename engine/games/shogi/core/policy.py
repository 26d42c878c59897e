"""The features of a quiet move by which the policy, a learned table, tells how likely it is to be the best."""

from cython import cast, declare, int as i32, pointer, schar as i8, uchar as u8, uint as u32, ulonglong as u64, void

from henka.engine.core.constants import KIND_MASK, NO_SQUARE, PROMOTES
from henka.engine.core.native import Move, native_inline
from henka.engine.core.rules.encoding import destination_of, landing_piece, origin_of

from .constants import (
    CHECKS,
    CLASS_FEATURES,
    CONTEST,
    DEFENCES,
    DEFENDS,
    DESTINATION_CONTEXT,
    DESTINATION_LINES,
    FEATURES_PER_MOVE,
    HANGS,
    MAJOR_THREAT,
    MINOR_THREAT,
    NEIGHBOURS,
    ORIGIN_CONTEXT,
    ORIGIN_LINES,
    PRESSURE,
    THREATS,
    TO_CENTRE,
    TO_ENEMY_KING,
    TO_LAST_MOVE,
    TO_ORIGIN,
    TO_OWN_KING,
)
from .policy_context import SEEN_OFFSETS, PolicyContext


@native_inline
def first_feature(move: Move) -> i32:
    """Return where the weights of a move's class begin."""
    manner: i32 = 3 * (origin_of(move) == NO_SQUARE) + move // PROMOTES
    return (16 * manner + (landing_piece(move) & KIND_MASK)) * CLASS_FEATURES


@native_inline
def effects_of(context: pointer[PolicyContext], move: Move) -> u64:
    """Return what the piece does where it lands. The product gathers a bit of each byte."""
    square: u32 = destination_of(move)
    bits: u32 = context.effects[landing_piece(move) & KIND_MASK][square >> 3] >> (square & 7) & 0x01010101
    return cast(u32, bits * (MINOR_THREAT << 24 | MAJOR_THREAT << 16 | CHECKS << 8 | DEFENDS)) >> 24


@native_inline
def list_move_features(context: pointer[PolicyContext], move: Move, features: pointer[u64]) -> void:
    """They count from the move's `first_feature`."""
    origin: u64 = origin_of(move)
    destination: u64 = destination_of(move)
    squares: pointer[u8] = cast(pointer[u8], context.squares)
    lines: pointer[u8] = cast(pointer[u8], context.lines)
    effects: u64 = effects_of(context, move)
    # A drop has no origin, so the number held takes its place.
    held: u64 = context.held[landing_piece(move) & KIND_MASK] + 8 * context.safeties[destination]
    defence: u64 = context.needs[destination] + (effects & DEFENDS) + 64 * (effects > DEFENDS)
    features[0] = TO_ENEMY_KING + context.offsets[0][destination]
    features[1] = TO_OWN_KING + context.offsets[1][destination]
    features[2] = TO_LAST_MOVE + context.offsets[2][destination]
    features[3] = TO_CENTRE + context.offsets[3][destination]
    features[4] = TO_ORIGIN + SEEN_OFFSETS[context.side][origin][destination]
    features[5] = DESTINATION_CONTEXT + squares[destination]
    features[6] = DESTINATION_LINES + lines[destination]
    features[7] = ORIGIN_CONTEXT + squares[origin]
    features[8] = ORIGIN_LINES + (held if origin == NO_SQUARE else 0) + lines[origin]
    features[9] = NEIGHBOURS + context.neighbours[0][destination]
    features[10] = NEIGHBOURS + 256 + context.neighbours[1][destination]
    features[11] = NEIGHBOURS + 512 + context.neighbours[2][destination]
    features[12] = PRESSURE + context.pressures[destination]
    features[13] = THREATS + (effects & ~DEFENDS) + (squares[destination] & CONTEST)
    features[14] = DEFENCES + defence + 2 * (lines[origin] & HANGS)


@native_inline
def policy_of(weights: pointer[i8], context: pointer[PolicyContext], move: Move) -> i32:
    """Return the logarithm of a move's odds, in sixteenths. Only its distance from the other moves' has a meaning."""
    features = declare(u64[FEATURES_PER_MOVE])
    weights += first_feature(move)
    list_move_features(context, move, features)
    total: i32 = 0
    index: i32
    for index in range(FEATURES_PER_MOVE):
        total += weights[features[index]]
    return total
