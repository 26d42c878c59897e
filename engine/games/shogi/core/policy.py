"""The features of a quiet move by which the policy, a learned table, tells how likely it is to be the best."""

from cython import bint, cast, declare, int as i32, pointer, schar as i8, uchar as u8, ulonglong as u64, void

from henka.engine.core.constants import KIND_MASK, NO_SQUARE, PROMOTES
from henka.engine.core.native import Move, native_inline
from henka.engine.core.rules.encoding import count_of, destination_of, landing_piece, origin_of

from .checks import lands_on
from .constants import (
    CLASS_FEATURES,
    DEFENCES,
    DESTINATION_CONTEXT,
    DESTINATION_LINES,
    FEATURES_PER_MOVE,
    MOOD,
    NEIGHBOURS,
    ORIGIN_CONTEXT,
    ORIGIN_LINES,
    THREATS,
    TO_CENTRE,
    TO_ENEMY_KING,
    TO_LAST_MOVE,
    TO_ORIGIN,
    TO_OWN_KING,
)
from .scene import SEEN_OFFSETS, Scene


@native_inline
def first_feature(move: Move) -> i32:
    """Return where the weights of a move's class begin."""
    manner: i32 = 3 * (origin_of(move) == NO_SQUARE) + move // PROMOTES
    return (16 * manner + (landing_piece(move) & KIND_MASK)) * CLASS_FEATURES


@native_inline
def list_move_features(scene: pointer[Scene], move: Move, features: pointer[u64]) -> void:
    """They count from the move's `first_feature`."""
    origin: u64 = origin_of(move)
    destination: u64 = destination_of(move)
    contexts: pointer[u8] = cast(pointer[u8], scene.contexts)
    lines: pointer[u8] = cast(pointer[u8], scene.lines)
    context: u64 = contexts[destination]
    safety: u64 = scene.safeties[destination]
    threat: u64 = lands_on(scene.minor_threats, move) + 2 * lands_on(scene.major_threats, move)
    threat += 4 * lands_on(scene.checks, move)
    # A drop has no origin, so the number held takes its place.
    held: u64 = min(7, count_of(scene.hand, (landing_piece(move) - 1 & 7) + 1)) + 8 * safety
    defence: u64 = lands_on(scene.defences, move) + 2 * safety + (context >> 2 & 16) + 4 * (scene.mood & 8)
    features[0] = TO_ENEMY_KING + scene.offsets[0][destination]
    features[1] = TO_OWN_KING + scene.offsets[1][destination]
    features[2] = TO_LAST_MOVE + scene.offsets[2][destination]
    features[3] = TO_CENTRE + scene.offsets[3][destination]
    features[4] = TO_ORIGIN + SEEN_OFFSETS[scene.side][origin][destination]
    features[5] = DESTINATION_CONTEXT + context
    features[6] = DESTINATION_LINES + lines[destination]
    features[7] = ORIGIN_CONTEXT + contexts[origin]
    features[8] = ORIGIN_LINES + lines[origin] + held * (origin == NO_SQUARE)
    features[9] = NEIGHBOURS + scene.neighbours[0][destination]
    features[10] = NEIGHBOURS + 256 + scene.neighbours[1][destination]
    features[11] = NEIGHBOURS + 512 + scene.neighbours[2][destination]
    features[12] = MOOD + scene.mood + (context >> 5 & 3)
    features[13] = THREATS + 32 * threat + (context & 31)
    features[14] = DEFENCES + defence + 64 * (threat != 0) + 2 * (lines[origin] & 64)


@native_inline
def is_out_of_reach(scene: pointer[Scene], move: Move) -> bint:
    """Tell that no exchange can follow a move, not even by a slider that its piece has stood in front of."""
    contexts: pointer[u8] = cast(pointer[u8], scene.contexts)
    return (contexts[destination_of(move)] | contexts[origin_of(move)]) & 1 == 0


@native_inline
def policy_of(weights: pointer[i8], scene: pointer[Scene], move: Move) -> i32:
    """Return the logarithm of a move's odds, in sixteenths. Only its distance from the other moves' has a meaning."""
    features = declare(u64[FEATURES_PER_MOVE])
    weights += first_feature(move)
    list_move_features(scene, move, features)
    total: i32 = 0
    index: i32
    for index in range(FEATURES_PER_MOVE):
        total += weights[features[index]]
    return total
