"""The scene: what the policy needs to know of a position, worked out once for all its moves."""

from cython import address, cast, declare, int as i32, pointer, struct, uchar as u8, void

from henka.engine.core.constants import NO_SQUARE, SIDE_SHIFT, SQUARES
from henka.engine.core.native import Bitboard, Key, Move, count_squares, lowest_square, memset, native, native_inline
from henka.engine.core.rules.encoding import Tally, count_of, destination_of, piece_of

from .attack_maps import AttackMaps, find_shogi_attack_maps
from .bitboard import EMPTY_BOARD_REACH, SQUARE_BITS, WHOLE_BOARD, advance, attacks_as, files_without
from .constants import BISHOP, BLANK, GOLD, HORSE, KING, KINGS_AND_TOKINS, KNIGHT, LANCE, OFFSETS, PAWN, ROOK, SILVER
from .evaluation import SECOND_RINGS
from .position import ShogiPosition, occupied_squares

# By side and by a landmark: each square's offset from it, with left and right alike.
SEEN_OFFSETS = declare(u8[SQUARES + 1][SQUARES + 1][2])
# By side, for one rank ahead, one behind and two ahead: 255 for a square that has such a neighbour, else 0.
HAS_NEIGHBOUR = declare(u8[96][3][2])
# Each bit of a byte, as a byte.
SPREAD_BITS = declare(Key[256])

# The sets are by kind, and tell where a piece of that kind would do something. The bytes are by square.
Scene = struct(
    checks=Bitboard[16],
    minor_threats=Bitboard[16],  # a fork is in both
    major_threats=Bitboard[16],
    defences=Bitboard[16],
    contexts=Key[12],
    lines=Key[12],
    safeties=u8[96],
    neighbours=u8[96][3],
    hand=Tally,
    mood=i32,
    side=i32,
    enemy_king=pointer[u8],
    own_king=pointer[u8],
    last_move=pointer[u8],
)


@native
def prepare_scenes() -> void:
    landmark: i32
    square: i32
    for landmark in range(SQUARES + 1):
        for square in range(SQUARES + 1):
            files: i32 = abs(square // 9 - landmark // 9)
            ranks: i32 = square % 9 - landmark % 9
            is_missing: i32 = landmark == NO_SQUARE or square == NO_SQUARE
            SEEN_OFFSETS[0][landmark][square] = OFFSETS - 1 if is_missing else 17 * files + 8 + ranks
            SEEN_OFFSETS[1][landmark][square] = OFFSETS - 1 if is_missing else 17 * files + 8 - ranks
    side: i32
    for side in range(2):
        for square in range(SQUARES):
            rank: i32 = 8 - square % 9 if side else square % 9
            HAS_NEIGHBOUR[side][0][square] = 255 * (rank > 0)
            HAS_NEIGHBOUR[side][1][square] = 255 * (rank < 8)
            HAS_NEIGHBOUR[side][2][square] = 255 * (rank > 1)
    byte: i32
    for byte in range(256):
        for square in range(8):
            SPREAD_BITS[byte] |= cast(Key, byte >> square & 1) << 8 * square


@native_inline
def surroundings(king: i32) -> Bitboard:
    return EMPTY_BOARD_REACH[KING][king] | SECOND_RINGS[king]


@native_inline
def find_posts(position: pointer[ShogiPosition], square: i32, posts: pointer[Bitboard]) -> void:
    """Write from where the mover's pieces would attack a square, by `post_of` their kind."""
    enemy: i32 = position.side ^ 1
    posts[0] = EMPTY_BOARD_REACH[KING][square]
    posts[PAWN] = EMPTY_BOARD_REACH[piece_of(enemy, PAWN)][square]
    posts[KNIGHT] = EMPTY_BOARD_REACH[piece_of(enemy, KNIGHT)][square]
    posts[SILVER] = EMPTY_BOARD_REACH[piece_of(enemy, SILVER)][square]
    posts[GOLD] = EMPTY_BOARD_REACH[piece_of(enemy, GOLD)][square]
    posts[BISHOP] = attacks_as(BISHOP, enemy, square, occupied_squares(position))
    posts[ROOK] = attacks_as(ROOK, enemy, square, occupied_squares(position))
    posts[LANCE] = posts[ROOK] & EMPTY_BOARD_REACH[piece_of(enemy, LANCE)][square]
    posts[8] = posts[BISHOP] | posts[0]
    posts[9] = posts[ROOK] | posts[0]


@native_inline
def post_of(kind: i32) -> i32:
    """The king is 0, and the horse and the dragon 8 and 9."""
    return kind if kind < BLANK else GOLD if kind < HORSE else (kind - HORSE + 8) % 10


@native_inline
def find_threats(position: pointer[ShogiPosition], scene: pointer[Scene], guarded: Bitboard) -> void:
    """Find where each kind attacks a piece better than a pawn. A bishop, a rook or a loose piece is a major prey."""
    prey: Bitboard = position.sides[position.side ^ 1] & ~position.sets[PAWN] & ~position.sets[KINGS_AND_TOKINS]
    major: Bitboard = ~guarded | majors_of(position)
    posts = declare(Bitboard[10])
    once = declare(Bitboard[10])
    twice = declare(Bitboard[10])
    at_major = declare(Bitboard[10])
    kind: i32
    for kind in range(10):
        once[kind] = 0
        twice[kind] = 0
        at_major[kind] = 0
    while prey:
        square: i32 = lowest_square(prey)
        prey &= prey - 1
        is_major: Bitboard = -cast(Bitboard, major & SQUARE_BITS[square] != 0)
        find_posts(position, square, posts)
        for kind in range(PAWN, 10):
            twice[kind] |= once[kind] & posts[kind]
            once[kind] |= posts[kind]
            at_major[kind] |= posts[kind] & is_major
    for kind in range(PAWN, KING + 1):
        like: i32 = post_of(kind)
        scene.minor_threats[kind] = once[like] & ~at_major[like] | twice[like]
        scene.major_threats[kind] = at_major[like] | twice[like]


@native_inline
def find_defences(position: pointer[ShogiPosition], scene: pointer[Scene], weak: Bitboard) -> void:
    posts = declare(Bitboard[10])
    once = declare(Bitboard[10])
    kind: i32
    for kind in range(10):
        once[kind] = 0
    while weak:
        find_posts(position, lowest_square(weak), posts)
        weak &= weak - 1
        for kind in range(10):
            once[kind] |= posts[kind]
    for kind in range(PAWN, KING + 1):
        scene.defences[kind] = once[post_of(kind)]


@native_inline
def majors_of(position: pointer[ShogiPosition]) -> Bitboard:
    return (position.sets[BISHOP] | position.sets[ROOK]) & ~position.sets[BLANK]


@native_inline
def stack_layers(layers: pointer[Bitboard], words: pointer[Key]) -> void:
    """Turn eight sets into a byte for each square."""
    word: i32
    layer: i32
    for word in range(11):
        stacked: Key = 0
        for layer in range(8):
            stacked |= SPREAD_BITS[cast(pointer[u8], layers + layer)[word]] << layer
        words[word] = stacked
    words[11] = 0


@native_inline
def find_neighbours(position: pointer[ShogiPosition], scene: pointer[Scene]) -> void:
    """Join each square's safety with the pieces ahead of it and behind it. These loops become a few vector steps."""
    side: i32 = position.side
    flip: u8 = side << SIDE_SHIFT
    padded = declare(u8[100])
    memset(padded, 0, 100)
    square: i32
    for square in range(SQUARES):
        padded[2 + square] = (position.board[square] ^ flip) << 3 if position.board[square] else 0
    forward: i32 = 2 * side - 1
    for square in range(96):
        context: u8 = cast(pointer[u8], scene.contexts)[square]
        safety: u8 = context & 1 | context >> 2 & 6
        ahead: u8 = padded[2 + square + forward] & HAS_NEIGHBOUR[side][0][square]
        beyond: u8 = padded[2 + square + 2 * forward] & HAS_NEIGHBOUR[side][2][square]
        scene.safeties[square] = safety
        scene.neighbours[0][square] = ahead | safety
        scene.neighbours[1][square] = padded[2 + square - forward] & HAS_NEIGHBOUR[side][1][square] | safety
        scene.neighbours[2][square] = beyond | safety & 3 | (0 if ahead else 4)


@native
def survey_scene(position: pointer[ShogiPosition], scene: pointer[Scene], last: Move) -> void:
    """Fill in all but the checks. The `last` move may be NO_MOVE."""
    side: i32 = position.side
    enemy: i32 = side ^ 1
    maps = declare(AttackMaps)
    find_shogi_attack_maps(position, address(maps))
    own: Bitboard = position.sides[side]
    own_ring: Bitboard = EMPTY_BOARD_REACH[KING][position.kings[side]]
    enemy_ring: Bitboard = EMPTY_BOARD_REACH[KING][position.kings[enemy]]
    enemy_pawns: Bitboard = position.sets[PAWN] & position.sides[enemy]
    attacked: Bitboard = maps.attacked[enemy] | enemy_ring
    defended: Bitboard = maps.attacked[side] | own_ring

    layers = declare(Bitboard[8])
    layers[0] = attacked
    layers[1] = maps.twice[enemy] | maps.attacked[enemy] & enemy_ring
    layers[2] = advance(enemy, enemy_pawns)
    layers[3] = defended
    layers[4] = maps.twice[side] | maps.attacked[side] & own_ring
    layers[5] = surroundings(position.kings[enemy])
    layers[6] = surroundings(position.kings[side])
    layers[7] = WHOLE_BOARD if position.checkers else 0
    stack_layers(layers, scene.contexts)

    weak: Bitboard = attacked & ~defended | layers[1] & ~layers[4]
    hanging: Bitboard = own & ~position.sets[PAWN] & (weak | layers[2] | majors_of(position) & maps.steps[enemy])
    pawn_posts: Bitboard = layers[2] | (files_without(enemy_pawns) if count_of(position.hands[enemy], PAWN) else 0)
    layers[1] = maps.reach[enemy][0] | maps.reach[enemy][2]
    layers[2] = maps.reach[enemy][1]
    layers[4] = maps.reach[side][0] | maps.reach[side][1] | maps.reach[side][2]
    layers[5] = maps.steps[enemy]
    layers[6] = hanging | maps.reach[side][2] & ~own
    layers[7] = advance(enemy, pawn_posts & ~occupied_squares(position))
    stack_layers(layers, scene.lines)

    find_neighbours(position, scene)
    find_threats(position, scene, attacked)
    find_defences(position, scene, weak & own | own_ring & (weak | attacked & ~maps.attacked[side]))
    scene.mood = 64 * min(3, count_squares(own_ring & attacked)) + 16 * min(3, count_squares(enemy_ring & defended))
    scene.mood += 8 * (hanging != 0) + 4 * (position.hands[enemy] >> 8 != 0)
    scene.hand = position.hands[side]
    scene.side = side
    scene.enemy_king = SEEN_OFFSETS[side][position.kings[enemy]]
    scene.own_king = SEEN_OFFSETS[side][position.kings[side]]
    scene.last_move = SEEN_OFFSETS[side][destination_of(last) if last else NO_SQUARE]
