"""The policy context: what the policy needs to know of a position, worked out once for all its moves."""

from cython import cast, declare, int as i32, pointer, struct, uchar as u8, uint as u32, void

from henka.engine.core.constants import NO_SQUARE, SIDE_SHIFT, SQUARES
from henka.engine.core.native import (
    Bitboard,
    Key,
    Move,
    count_squares,
    lowest_square,
    memcpy,
    memset,
    native,
    native_inline,
    tally_ten,
)
from henka.engine.core.rules.encoding import count_of, destination_of

from .attack_maps import AttackMaps
from .bitboard import EMPTY_BOARD_REACH, SQUARE_BITS, WHOLE_BOARD, advance, bishop_attacks, files_without, rook_attacks
from .constants import (
    ATTACKED,
    BISHOP,
    BLANK,
    DEFENDED,
    DEFENDED_TWICE,
    GOLD,
    HORSE,
    KING,
    KINGS_AND_TOKINS,
    NEAR_ENEMY_KING,
    NEAR_OWN_KING,
    OFFSETS,
    PAWN,
    ROOK,
)
from .evaluation import SECOND_RINGS
from .position import REVERSE_ATTACKS, SLIDING_ATTACKERS, ShogiPosition, occupied_squares

# By side and by a landmark: each square's offset from it, with left and right alike.
SEEN_OFFSETS = declare(u8[96][SQUARES + 1][2])
# By side, for one rank ahead, one behind and two ahead: 255 for a square that has such a neighbour, else 0.
HAS_NEIGHBOUR = declare(u8[96][3][2])
# Each bit of a byte, as a byte.
SPREAD_BITS = declare(Key[256])

# The sets are by kind, and tell where a piece of that kind would do something. The bytes are by square.
PolicyContext = struct(
    checks=Bitboard[16],
    minor_threats=Bitboard[16],  # a fork is in both
    major_threats=Bitboard[16],
    defences=Bitboard[16],
    effects=u32[16][16],  # a byte of each of those four, so that one load reads them all
    squares=Key[12],  # the bits from ATTACKED on
    lines=Key[12],
    safeties=u8[96],
    pressures=u8[96],
    needs=u8[96],  # of a defence
    neighbours=u8[96][3],
    offsets=u8[96][4],  # from the enemy king, the mover's, the last move and the centre
    held=u8[16],  # by kind
    undefended=Bitboard,  # and attacked
    side=i32,
)


@native
def prepare_policy_tables() -> void:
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
def in_sight(position: pointer[ShogiPosition], square: i32) -> Bitboard:
    """Return the squares whose attack on a square no piece cuts off."""
    occupied: Bitboard = occupied_squares(position)
    return bishop_attacks(square, occupied) | rook_attacks(square, occupied) | ~SLIDING_ATTACKERS[square]


@native_inline
def reverse_attack_index(kind: i32) -> i32:
    """Return a kind's place in REVERSE_ATTACKS. The king is 0, and the horse and the dragon 8 and 9."""
    return kind if kind < BLANK else GOLD if kind < HORSE else (kind - HORSE + 8) % 10


@native_inline
def find_threats(position: pointer[ShogiPosition], context: pointer[PolicyContext], guarded: Bitboard) -> void:
    """Find where each kind attacks a piece better than a pawn. A bishop, a rook or a loose piece is a major prey."""
    prey: Bitboard = position.sides[position.side ^ 1] & ~position.sets[PAWN] & ~position.sets[KINGS_AND_TOKINS]
    major: Bitboard = ~guarded | majors_of(position)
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
        is_major: Key = major & SQUARE_BITS[square] != 0
        tally_ten(once, twice, at_major, REVERSE_ATTACKS[position.side][square], in_sight(position, square), -is_major)
    for kind in range(PAWN, KING + 1):
        like: i32 = reverse_attack_index(kind)
        context.minor_threats[kind] = once[like] & ~at_major[like] | twice[like]
        context.major_threats[kind] = at_major[like] | twice[like]


@native_inline
def find_defences(position: pointer[ShogiPosition], context: pointer[PolicyContext], weak: Bitboard) -> void:
    once = declare(Bitboard[10])
    unused = declare(Bitboard[10])
    kind: i32
    for kind in range(10):
        once[kind] = 0
        unused[kind] = 0
    while weak:
        square: i32 = lowest_square(weak)
        weak &= weak - 1
        tally_ten(once, unused, unused, REVERSE_ATTACKS[position.side][square], in_sight(position, square), 0)
    for kind in range(PAWN, KING + 1):
        context.defences[kind] = once[reverse_attack_index(kind)]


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
def describe_squares(position: pointer[ShogiPosition], context: pointer[PolicyContext], pressure: u8, need: u8) -> void:
    """Join each square's safety with its neighbours and the state of the game. The loops become vector steps."""
    side: i32 = position.side
    flip: u8 = side << SIDE_SHIFT
    padded = declare(u8[100])
    memset(padded, 0, 100)
    square: i32
    for square in range(SQUARES):
        padded[2 + square] = (position.board[square] ^ flip) << 3 if position.board[square] else 0
    forward: i32 = 2 * side - 1
    for square in range(96):
        bits: u8 = cast(pointer[u8], context.squares)[square]
        safety: u8 = bits & ATTACKED | (bits & (DEFENDED | DEFENDED_TWICE)) >> 2
        ahead: u8 = padded[2 + square + forward] & HAS_NEIGHBOUR[side][0][square]
        beyond: u8 = padded[2 + square + 2 * forward] & HAS_NEIGHBOUR[side][2][square]
        context.safeties[square] = safety
        context.pressures[square] = pressure | (bits & (NEAR_ENEMY_KING | NEAR_OWN_KING)) >> 5
        context.needs[square] = 2 * safety | (bits & NEAR_OWN_KING) >> 2 | need
        context.neighbours[0][square] = ahead | safety
        context.neighbours[1][square] = padded[2 + square - forward] & HAS_NEIGHBOUR[side][1][square] | safety
        context.neighbours[2][square] = beyond | safety & 3 | (0 if ahead else 4)


@native_inline
def weave_effects(context: pointer[PolicyContext]) -> void:
    effects: pointer[u32] = context.effects[0]
    byte: i32
    for byte in range(256):
        threats: u32 = cast(pointer[u8], context.minor_threats)[byte]
        threats |= cast(pointer[u8], context.major_threats)[byte] << 8
        others: u32 = cast(pointer[u8], context.checks)[byte] | cast(pointer[u8], context.defences)[byte] << 8
        effects[byte] = threats | others << 16


@native
def find_shogi_policy_context(
    position: pointer[ShogiPosition], maps: pointer[AttackMaps], context: pointer[PolicyContext], last: Move
) -> void:
    """Fill in all but the checks. The `last` move may be NO_MOVE."""
    side: i32 = position.side
    enemy: i32 = side ^ 1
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
    stack_layers(layers, context.squares)

    weak: Bitboard = attacked & ~defended | layers[1] & ~layers[4]
    hanging: Bitboard = own & ~position.sets[PAWN] & (weak | layers[2] | majors_of(position) & maps.steps[enemy])
    pawn_squares: Bitboard = layers[2] | (files_without(enemy_pawns) if count_of(position.hands[enemy], PAWN) else 0)
    layers[1] = maps.reach[0][enemy] | maps.reach[2][enemy]
    layers[2] = maps.reach[1][enemy]
    layers[4] = maps.reach[0][side] | maps.reach[1][side] | maps.reach[2][side]
    layers[5] = maps.steps[enemy]
    layers[6] = hanging | maps.reach[2][side] & ~own
    layers[7] = advance(enemy, pawn_squares & ~occupied_squares(position))
    stack_layers(layers, context.lines)

    find_threats(position, context, attacked)
    find_defences(position, context, weak & own | own_ring & (weak | attacked & ~maps.attacked[side]))
    context.minor_threats[0] = context.major_threats[0] = context.defences[0] = 0
    weave_effects(context)
    pressure: i32 = 64 * min(3, count_squares(own_ring & attacked)) + 16 * min(3, count_squares(enemy_ring & defended))
    pressure += 8 * (hanging != 0) + 4 * (position.hands[enemy] >> 8 != 0)
    describe_squares(position, context, pressure, 32 * (hanging != 0))
    kind: i32
    for kind in range(PAWN, BLANK + 1):
        context.held[kind] = min(7, count_of(position.hands[side], kind))
    context.undefended = attacked & ~defended
    context.side = side
    memcpy(context.offsets[0], SEEN_OFFSETS[side][position.kings[enemy]], 96)
    memcpy(context.offsets[1], SEEN_OFFSETS[side][position.kings[side]], 96)
    memcpy(context.offsets[2], SEEN_OFFSETS[side][destination_of(last) if last else NO_SQUARE], 96)
    memcpy(context.offsets[3], SEEN_OFFSETS[side][SQUARES // 2], 96)
