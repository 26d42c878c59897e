"""The position that shogi and Bario Shogi share, and how a move changes it.

`sets` groups pieces by how they move. A blank is lent to the set of every tile in its owner's pile, so the code for
attacks, checks and pins needs to know nothing of blanks.
"""

from cython import bint, declare, int as i32, pointer, sizeof, struct, uchar as u8, void

from henka.engine.core.constants import (
    DEFINES,
    KIND_MASK,
    NO_SQUARE,
    PIECES,
    PROMOTED,
    SECOND_SIDE,
    SIDE_SHIFT,
    SQUARES,
)
from henka.engine.core.native import (
    Bitboard,
    Key,
    Move,
    copy_in_chunks,
    lowest_square,
    native,
    native_inline,
    unite_overlaps,
)
from henka.engine.core.rules.encoding import (
    HAND_KEYS,
    PILE_KEYS,
    SQUARE_KEYS,
    Tally,
    count_of,
    destination_of,
    landing_piece,
    one_of,
    origin_of,
    piece_of,
    turn_key,
)

from .bitboard import BETWEEN, EMPTY_BOARD_REACH, SQUARE_BITS, advance, has_several, sideways
from .constants import (
    BISHOP,
    BLANK,
    DRAGON,
    GOLD,
    HORSE,
    KING,
    KING_STEPPERS,
    KINGS_AND_TOKINS,
    KNIGHT,
    LANCE,
    PAWN,
    PIECE_SETS,
    ROOK,
    SILVER,
    TOKIN,
    UNREAD_SET,
)

ShogiPosition = struct(
    sides=Bitboard[2],
    sets=Bitboard[PIECE_SETS],
    checkers=Bitboard,
    pinned=Bitboard,
    board_key=Key,  # everything but the hands
    hands_key=Key,
    hands=Tally[2],
    piles=Tally[2],
    board=u8[SQUARES],
    kings=u8[2],
    side=u8,
    is_bario=u8,
)

# By piece: the two sets that it belongs to, and the kind that it is once captured.
FIRST_SETS = declare(u8[PIECES])
SECOND_SETS = declare(u8[PIECES])
BASE_KINDS = declare(u8[PIECES])
# By side, square and set: from where a member of the set would attack the square on an empty board.
# Those of a horse and a dragon follow.
REVERSE_ATTACKS = declare(Bitboard[10][SQUARES + 1][2])
# Those of these squares that a piece in between can cut off.
SLIDING_ATTACKERS = declare(Bitboard[SQUARES + 1])


@native
def prepare_piece_sets() -> void:
    piece: i32
    for piece in range(PIECES):
        kind: i32 = piece & KIND_MASK
        BASE_KINDS[piece] = kind - PROMOTED if TOKIN <= kind < KING else kind
        FIRST_SETS[piece] = GOLD if TOKIN <= kind < HORSE else BASE_KINDS[piece]
        SECOND_SETS[piece] = KING_STEPPERS if kind >= HORSE else UNREAD_SET
        if kind == TOKIN:
            SECOND_SETS[piece] = KINGS_AND_TOKINS
        if kind == KING:
            FIRST_SETS[piece] = KINGS_AND_TOKINS


@native
def prepare_reverse_attacks() -> void:
    square: i32
    side: i32
    kind: i32
    for square in range(SQUARES):
        lines: Bitboard = EMPTY_BOARD_REACH[BISHOP][square] | EMPTY_BOARD_REACH[ROOK][square]
        SLIDING_ATTACKERS[square] = lines & ~EMPTY_BOARD_REACH[KING][square]
        for side in range(2):
            REVERSE_ATTACKS[side][square][KING_STEPPERS] = EMPTY_BOARD_REACH[KING][square]
            for kind in range(PAWN, BLANK):
                REVERSE_ATTACKS[side][square][kind] = EMPTY_BOARD_REACH[piece_of(side ^ 1, kind)][square]
            REVERSE_ATTACKS[side][square][8] = EMPTY_BOARD_REACH[HORSE][square]
            REVERSE_ATTACKS[side][square][9] = EMPTY_BOARD_REACH[DRAGON][square]


@native_inline
def occupied_squares(position: pointer[ShogiPosition]) -> Bitboard:
    return position.sides[0] | position.sides[1]


@native_inline
def blanks_of(position: pointer[ShogiPosition], side: i32) -> Bitboard:
    return position.sets[BLANK] & position.sides[side]


@native_inline
def doubles_of(position: pointer[ShogiPosition], side: i32) -> Bitboard:
    return position.sides[side] & ~(position.sets[PAWN] | position.sets[BLANK] | position.sets[KINGS_AND_TOKINS])


@native_inline
def toggle_piece(position: pointer[ShogiPosition], square: i32, piece: i32) -> void:
    bit: Bitboard = SQUARE_BITS[square]
    position.sides[piece >> SIDE_SHIFT] ^= bit
    position.sets[FIRST_SETS[piece]] ^= bit
    position.sets[SECOND_SETS[piece]] ^= bit
    position.board[square] ^= piece
    position.board_key ^= SQUARE_KEYS[piece][square]


@native_inline
def add_to_hand(position: pointer[ShogiPosition], side: i32, kind: i32, count: i32) -> void:
    position.hands[side] += count * one_of(kind)
    position.hands_key += count * HAND_KEYS[piece_of(side, kind)]


@native_inline
def add_to_pile(position: pointer[ShogiPosition], side: i32, kind: i32, count: i32) -> void:
    unit: Key = PILE_KEYS[piece_of(side, kind)]
    before: i32 = count_of(position.piles[side], kind)
    position.board_key ^= (before * unit) ^ ((before + count) * unit)
    position.piles[side] += count * one_of(kind)


@native_inline
def withdraw_blanks(position: pointer[ShogiPosition]) -> void:
    kind: i32
    for kind in range(LANCE, BLANK):
        position.sets[kind] &= ~position.sets[BLANK]


@native_inline
def lend_blanks(position: pointer[ShogiPosition]) -> void:
    side: i32
    kind: i32
    for side in range(2):
        blanks: Bitboard = blanks_of(position, side)
        for kind in range(LANCE, BLANK):
            position.sets[kind] |= blanks if count_of(position.piles[side], kind) else 0


@native_inline
def lacks_blanks(position: pointer[ShogiPosition]) -> bint:
    return not blanks_of(position, 0) or not blanks_of(position, 1)


@native
def reset_doubles(position: pointer[ShogiPosition]) -> void:
    doubles: Bitboard = doubles_of(position, 0) | doubles_of(position, 1)
    while doubles:
        square: i32 = lowest_square(doubles)
        doubles &= doubles - 1
        piece: i32 = position.board[square]
        toggle_piece(position, square, piece)
        toggle_piece(position, square, piece & SECOND_SIDE | BLANK)
        add_to_pile(position, piece >> SIDE_SHIFT, BASE_KINDS[piece], 1)


@native_inline
def aiming_at(position: pointer[ShogiPosition], side: i32, square: i32) -> Bitboard:
    """Return the pieces of `side` that would attack a square if nothing stood between."""
    return unite_overlaps(position.sets, REVERSE_ATTACKS[side][square]) & position.sides[side]


@native_inline
def attackers_of(position: pointer[ShogiPosition], side: i32, square: i32, occupied: Bitboard) -> Bitboard:
    """Return the pieces of `side` that attack a square, when only `occupied` are on the board."""
    found: Bitboard = aiming_at(position, side, square) & occupied
    sliders: Bitboard = found & SLIDING_ATTACKERS[square]
    while sliders:
        slider: i32 = lowest_square(sliders)
        sliders &= sliders - 1
        found ^= SQUARE_BITS[slider if BETWEEN[square][slider] & occupied else NO_SQUARE]
    return found


@native_inline
def step_attack_map(position: pointer[ShogiPosition], side: i32, pieces: Bitboard) -> Bitboard:
    """Return every square that some of `pieces`, all of `side`, attack without sliding."""
    like_gold: Bitboard = pieces & (position.sets[GOLD] | position.sets[KING_STEPPERS])
    like_silver: Bitboard = pieces & (position.sets[SILVER] | position.sets[KING_STEPPERS])
    ahead: Bitboard = advance(side, like_gold | like_silver)
    leaps: Bitboard = advance(side, advance(side, pieces & position.sets[KNIGHT]))
    flanks: Bitboard = sideways(ahead | leaps | like_gold | advance(side ^ 1, like_silver))
    return flanks | ahead | advance(side, pieces & position.sets[PAWN]) | advance(side ^ 1, like_gold)


@native_inline
def sort_checks_from_pins(position: pointer[ShogiPosition], checkers: Bitboard) -> void:
    """`checkers` begins as all that aim at the mover's king."""
    enemy: i32 = position.side ^ 1
    king: i32 = position.kings[position.side]
    pinned: Bitboard = 0
    sliders: Bitboard = checkers & SLIDING_ATTACKERS[king]
    checkers ^= sliders
    while sliders:
        slider: i32 = lowest_square(sliders)
        sliders &= sliders - 1
        shields: Bitboard = BETWEEN[king][slider] & occupied_squares(position)
        if not shields:
            checkers |= SQUARE_BITS[slider]
        elif not has_several(shields):
            pinned |= shields
    position.checkers = checkers
    position.pinned = pinned & ~position.sides[enemy]


@native_inline
def find_checks_and_pins(position: pointer[ShogiPosition]) -> void:
    sort_checks_from_pins(position, aiming_at(position, position.side ^ 1, position.kings[position.side]))


@native_inline
def end_shogi_turn(position: pointer[ShogiPosition], aiming: Bitboard) -> void:
    """`aiming` holds the mover's pieces that aim at the enemy king."""
    position.side ^= 1
    position.board_key ^= turn_key()
    sort_checks_from_pins(position, aiming)


@native_inline
def pass_turn(position: pointer[ShogiPosition]) -> void:
    end_shogi_turn(position, aiming_at(position, position.side, position.kings[position.side ^ 1]))


@native_inline
def likely_shogi_key(position: pointer[ShogiPosition], move: Move) -> Key:
    """Return the key after a move, unless it changes a pile. That is known well before the move has been made."""
    origin: i32 = origin_of(move)
    destination: i32 = destination_of(move)
    piece: i32 = landing_piece(move)
    board_key: Key = position.board_key ^ turn_key() ^ SQUARE_KEYS[piece][destination]
    if origin == NO_SQUARE:
        return board_key ^ (position.hands_key - HAND_KEYS[piece])
    board_key ^= SQUARE_KEYS[position.board[origin]][origin]
    captured: i32 = position.board[destination]
    if not captured:
        return board_key ^ position.hands_key
    hands_key: Key = position.hands_key + HAND_KEYS[piece_of(position.side, BASE_KINDS[captured])]
    return board_key ^ SQUARE_KEYS[captured][destination] ^ hands_key


@native
def play_shogi(after: pointer[ShogiPosition], before: pointer[ShogiPosition], move: Move) -> void:
    """Write to `after` what a legal move makes of `before`."""
    copy_in_chunks(after, before, sizeof(ShogiPosition))
    side: i32 = before.side
    origin: i32 = origin_of(move)
    destination: i32 = destination_of(move)
    piece: i32 = landing_piece(move)
    captured: i32 = before.board[destination]
    changes_blanks: bint = before.is_bario and (
        move & DEFINES != 0 or piece & KIND_MASK == BLANK or captured & KIND_MASK == BLANK or lacks_blanks(before)
    )
    if changes_blanks:
        withdraw_blanks(after)
    if origin == NO_SQUARE:
        add_to_hand(after, side, piece & KIND_MASK, -1)
    else:
        toggle_piece(after, origin, before.board[origin])
        if captured:
            toggle_piece(after, destination, captured)
            add_to_hand(after, side, BASE_KINDS[captured], 1)
        if piece & KIND_MASK == KING:
            after.kings[side] = destination
    toggle_piece(after, destination, piece)
    king: i32 = before.kings[side ^ 1]
    aiming: Bitboard
    if changes_blanks:
        if move & DEFINES:
            add_to_pile(after, side, piece & KIND_MASK, -1)
        if lacks_blanks(after):
            reset_doubles(after)
        lend_blanks(after)
        aiming = aiming_at(after, side, king)
    else:
        # A vector load from sets that have just been written would stall, so the old ones are read.
        aiming = aiming_at(before, side, king) & ~SQUARE_BITS[origin]
        aiming |= EMPTY_BOARD_REACH[piece ^ SECOND_SIDE][king] & SQUARE_BITS[destination]
    end_shogi_turn(after, aiming)
