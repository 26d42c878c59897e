"""The features of a quiet move by which the policy, a learned table, tells how likely it is to be the best."""

from cython import cast, declare, int as i32, pointer, schar as i8, struct, uchar as u8, void

from henka.engine.core.constants import KIND_MASK, NO_SQUARE, PROMOTES, SQUARES
from henka.engine.core.native import Bitboard, Key, Move, lowest_square, native, native_inline
from henka.engine.core.rules.encoding import count_of, destination_of, landing_piece, origin_of, piece_of

from .bitboard import EMPTY_BOARD_REACH, SQUARE_BITS, WHOLE_BOARD, advance, attacks_as
from .checks import lands_on
from .constants import (
    BISHOP,
    BLANK,
    CLASS_FEATURES,
    DESTINATION_CONTEXT,
    DRAGON,
    FEATURES_PER_MOVE,
    FROM_OWN_KING,
    GOLD,
    HORSE,
    KING,
    KINGS_AND_TOKINS,
    KNIGHT,
    LANCE,
    OFFSETS,
    ORIGIN_CONTEXT,
    PAWN,
    ROOK,
    SILVER,
    THREATS,
    TO_CENTRE,
    TO_ENEMY_KING,
    TO_LAST_MOVE,
    TO_ORIGIN,
    TO_OWN_KING,
    TO_PREVIOUS_MOVE,
)
from .evaluation import SECOND_RINGS
from .position import ShogiPosition, occupied_squares

# By side and by a landmark: each square's offset from it, with left and right alike.
SEEN_OFFSETS = declare(u8[SQUARES + 1][SQUARES + 1][2])
# Each bit of a byte, as a byte.
SPREAD_BITS = declare(Key[256])

# What all the moves of a position share. `contexts` has a byte for each square, and the sets are by kind.
Scene = struct(
    checks=Bitboard[16],
    minor_threats=Bitboard[16],  # a fork is in both
    major_threats=Bitboard[16],
    contexts=Key[11],
    side=i32,
    enemy_king=pointer[u8],
    own_king=pointer[u8],
    last_move=pointer[u8],
    previous_move=pointer[u8],
)


@native
def prepare_policy() -> void:
    landmark: i32
    square: i32
    for landmark in range(SQUARES + 1):
        for square in range(SQUARES + 1):
            files: i32 = abs(square // 9 - landmark // 9)
            ranks: i32 = square % 9 - landmark % 9
            is_missing: i32 = landmark == NO_SQUARE or square == NO_SQUARE
            SEEN_OFFSETS[0][landmark][square] = OFFSETS - 1 if is_missing else 17 * files + 8 + ranks
            SEEN_OFFSETS[1][landmark][square] = OFFSETS - 1 if is_missing else 17 * files + 8 - ranks
    byte: i32
    for byte in range(256):
        for square in range(8):
            SPREAD_BITS[byte] |= cast(Key, byte >> square & 1) << 8 * square


@native_inline
def reach_of(position: pointer[ShogiPosition], side: i32, square: i32) -> Bitboard:
    kind: i32 = position.board[square] & KIND_MASK
    occupied: Bitboard = occupied_squares(position)
    reach: Bitboard = 0
    if kind == BLANK:
        for kind in range(LANCE, BLANK):
            if count_of(position.piles[side], kind):
                reach |= attacks_as(kind, side, square, occupied)
        return reach
    if kind in (HORSE, DRAGON):
        reach = EMPTY_BOARD_REACH[KING][square]
        kind -= HORSE - BISHOP
    return reach | attacks_as(kind, side, square, occupied)


@native_inline
def find_coverage(position: pointer[ShogiPosition], side: i32, covered: pointer[Bitboard]) -> void:
    """Write the squares that a side attacks, and those that it attacks twice."""
    once: Bitboard = advance(side, position.sets[PAWN] & position.sides[side])
    twice: Bitboard = 0
    pieces: Bitboard = position.sides[side] & ~position.sets[PAWN]
    while pieces:
        reach: Bitboard = reach_of(position, side, lowest_square(pieces))
        pieces &= pieces - 1
        twice |= once & reach
        once |= reach
    covered[0] = once
    covered[1] = twice


@native_inline
def find_threats(position: pointer[ShogiPosition], scene: pointer[Scene], guarded: Bitboard) -> void:
    """Find where each kind attacks a piece better than a pawn. A bishop, a rook or a loose piece is a major prey."""
    enemy: i32 = position.side ^ 1
    occupied: Bitboard = occupied_squares(position)
    prey: Bitboard = position.sides[enemy] & ~position.sets[PAWN] & ~position.sets[KINGS_AND_TOKINS]
    major: Bitboard = ~guarded | (position.sets[BISHOP] | position.sets[ROOK]) & ~position.sets[BLANK]
    # By kind, with the horse and the dragon as 8 and 9.
    posts = declare(Bitboard[10])
    once = declare(Bitboard[10])
    twice = declare(Bitboard[10])
    at_major = declare(Bitboard[10])
    kind: i32
    for kind in range(PAWN, 10):
        once[kind] = 0
        twice[kind] = 0
        at_major[kind] = 0
    while prey:
        square: i32 = lowest_square(prey)
        prey &= prey - 1
        is_major: Bitboard = -cast(Bitboard, major & SQUARE_BITS[square] != 0)
        posts[PAWN] = EMPTY_BOARD_REACH[piece_of(enemy, PAWN)][square]
        posts[KNIGHT] = EMPTY_BOARD_REACH[piece_of(enemy, KNIGHT)][square]
        posts[SILVER] = EMPTY_BOARD_REACH[piece_of(enemy, SILVER)][square]
        posts[GOLD] = EMPTY_BOARD_REACH[piece_of(enemy, GOLD)][square]
        posts[BISHOP] = attacks_as(BISHOP, enemy, square, occupied)
        posts[ROOK] = attacks_as(ROOK, enemy, square, occupied)
        posts[LANCE] = posts[ROOK] & EMPTY_BOARD_REACH[piece_of(enemy, LANCE)][square]
        posts[8] = posts[BISHOP] | EMPTY_BOARD_REACH[KING][square]
        posts[9] = posts[ROOK] | EMPTY_BOARD_REACH[KING][square]
        for kind in range(PAWN, 10):
            twice[kind] |= once[kind] & posts[kind]
            once[kind] |= posts[kind]
            at_major[kind] |= posts[kind] & is_major
    for kind in range(PAWN, KING):
        like: i32 = kind if kind < BLANK else GOLD if kind < HORSE else kind - HORSE + 8
        scene.minor_threats[kind] = once[like] & ~at_major[like] | twice[like]
        scene.major_threats[kind] = at_major[like] | twice[like]
    scene.minor_threats[KING] = 0
    scene.major_threats[KING] = 0


@native_inline
def surroundings(king: i32) -> Bitboard:
    return EMPTY_BOARD_REACH[KING][king] | SECOND_RINGS[king]


@native
def survey_scene(position: pointer[ShogiPosition], scene: pointer[Scene], last: Move, previous: Move) -> void:
    """Fill in all but the checks. `last` and the mover's own `previous` move may be NO_MOVE."""
    side: i32 = position.side
    layers = declare(Bitboard[8])
    find_coverage(position, side ^ 1, layers)
    find_threats(position, scene, layers[0])
    layers[2] = advance(side ^ 1, position.sets[PAWN] & position.sides[side ^ 1])
    find_coverage(position, side, layers + 3)
    layers[5] = surroundings(position.kings[side ^ 1])
    layers[6] = surroundings(position.kings[side])
    layers[7] = WHOLE_BOARD if position.checkers else 0
    word: i32
    layer: i32
    for word in range(11):
        contexts: Key = 0
        for layer in range(8):
            contexts |= SPREAD_BITS[cast(pointer[u8], layers + layer)[word]] << layer
        scene.contexts[word] = contexts
    scene.side = side
    scene.enemy_king = SEEN_OFFSETS[side][position.kings[side ^ 1]]
    scene.own_king = SEEN_OFFSETS[side][position.kings[side]]
    scene.last_move = SEEN_OFFSETS[side][destination_of(last) if last else NO_SQUARE]
    scene.previous_move = SEEN_OFFSETS[side][destination_of(previous) if previous else NO_SQUARE]


@native_inline
def list_move_features(scene: pointer[Scene], move: Move, features: pointer[i32]) -> void:
    origin: i32 = origin_of(move)
    destination: i32 = destination_of(move)
    manner: i32 = 3 if origin == NO_SQUARE else move // PROMOTES
    first: i32 = (16 * manner + (landing_piece(move) & KIND_MASK)) * CLASS_FEATURES
    contexts: pointer[u8] = cast(pointer[u8], scene.contexts)
    threat: i32 = lands_on(scene.minor_threats, move) + 2 * lands_on(scene.major_threats, move)
    threat += 4 * lands_on(scene.checks, move)
    features[0] = first + TO_ENEMY_KING + scene.enemy_king[destination]
    features[1] = first + TO_OWN_KING + scene.own_king[destination]
    features[2] = first + FROM_OWN_KING + scene.own_king[origin]
    features[3] = first + TO_LAST_MOVE + scene.last_move[destination]
    features[4] = first + TO_PREVIOUS_MOVE + scene.previous_move[destination]
    features[5] = first + TO_CENTRE + SEEN_OFFSETS[scene.side][SQUARES // 2][destination]
    features[6] = first + TO_ORIGIN + SEEN_OFFSETS[scene.side][origin][destination]
    features[7] = first + DESTINATION_CONTEXT + contexts[destination]
    features[8] = first + ORIGIN_CONTEXT + contexts[origin]
    features[9] = first + THREATS + 32 * threat + (contexts[destination] & 31)


@native_inline
def policy_of(weights: pointer[i8], scene: pointer[Scene], move: Move) -> i32:
    """Return the logarithm of a move's odds, in sixteenths. Only its distance from the other moves' has a meaning."""
    features = declare(i32[FEATURES_PER_MOVE])
    list_move_features(scene, move, features)
    total: i32 = 0
    index: i32
    for index in range(FEATURES_PER_MOVE):
        total += weights[features[index]]
    return total
