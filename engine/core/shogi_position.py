"""The position that shogi and Bario Shogi share, and how a move changes it.

`sets` groups pieces by how they move. A blank is lent to the set of every tile in its owner's pile, so the code for
attacks, checks and pins needs to know nothing of blanks.
"""

import cython

if not cython.compiled:
    from .bitboard import BETWEEN, EMPTY_BOARD_REACH, SQUARE_BITS, ZONES, advance, has_several, sideways
    from .constants import (
        BISHOP,
        BLANK,
        DEFINES,
        GOLD,
        HORSE,
        KIND_MASK,
        KING,
        KING_STEPPERS,
        KINGS_AND_TOKINS,
        KNIGHT,
        LANCE,
        NO_SQUARE,
        PAWN,
        PIECE_SETS,
        PIECES,
        PROMOTED,
        ROOK,
        SECOND_SIDE,
        SIDE_SHIFT,
        SILVER,
        SQUARES,
        TOKIN,
        UNREAD_SET,
    )
    from .encoding import (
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
    from .intrinsics import Bitboard, Key, Move, copy_in_chunks, count_squares, lowest_square, unite_overlaps

ShogiPosition = cython.struct(
    sides=Bitboard[2],
    sets=Bitboard[PIECE_SETS],
    checkers=Bitboard,
    pinned=Bitboard,
    board_key=Key,  # everything but the hands
    hands_key=Key,
    hands=Tally[2],
    piles=Tally[2],
    board=cython.uchar[SQUARES],
    kings=cython.uchar[2],
    side=cython.uchar,
    is_bario=cython.uchar,
)

# By piece: the two sets that it belongs to, and the kind that it is once captured.
FIRST_SETS = cython.declare(cython.uchar[PIECES])
SECOND_SETS = cython.declare(cython.uchar[PIECES])
BASE_KINDS = cython.declare(cython.uchar[PIECES])
# By side, square and set: from where a member of the set would attack the square on an empty board.
POSTS = cython.declare(Bitboard[8][SQUARES + 1][2])
# The posts of a square that a piece in between can cut off.
DISTANT_POSTS = cython.declare(Bitboard[SQUARES + 1])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prepare_piece_sets() -> cython.void:
    piece: cython.int
    for piece in range(PIECES):
        kind: cython.int = piece & KIND_MASK
        BASE_KINDS[piece] = kind - PROMOTED if TOKIN <= kind < KING else kind
        FIRST_SETS[piece] = GOLD if TOKIN <= kind < HORSE else BASE_KINDS[piece]
        SECOND_SETS[piece] = KING_STEPPERS if kind >= HORSE else UNREAD_SET
        if kind == TOKIN:
            SECOND_SETS[piece] = KINGS_AND_TOKINS
        if kind == KING:
            FIRST_SETS[piece] = KINGS_AND_TOKINS


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prepare_posts() -> cython.void:
    square: cython.int
    side: cython.int
    kind: cython.int
    for square in range(SQUARES):
        lines: Bitboard = EMPTY_BOARD_REACH[BISHOP][square] | EMPTY_BOARD_REACH[ROOK][square]
        DISTANT_POSTS[square] = lines & ~EMPTY_BOARD_REACH[KING][square]
        for side in range(2):
            POSTS[side][square][KING_STEPPERS] = EMPTY_BOARD_REACH[KING][square]
            for kind in range(PAWN, BLANK):
                POSTS[side][square][kind] = EMPTY_BOARD_REACH[piece_of(side ^ 1, kind)][square]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def occupied_squares(position: cython.pointer[ShogiPosition]) -> Bitboard:
    return position.sides[0] | position.sides[1]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def blanks_of(position: cython.pointer[ShogiPosition], side: cython.int) -> Bitboard:
    return position.sets[BLANK] & position.sides[side]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def doubles_of(position: cython.pointer[ShogiPosition], side: cython.int) -> Bitboard:
    return position.sides[side] & ~(position.sets[PAWN] | position.sets[BLANK] | position.sets[KINGS_AND_TOKINS])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def toggle_piece(position: cython.pointer[ShogiPosition], square: cython.int, piece: cython.int) -> cython.void:
    bit: Bitboard = SQUARE_BITS[square]
    position.sides[piece >> SIDE_SHIFT] ^= bit
    position.sets[FIRST_SETS[piece]] ^= bit
    position.sets[SECOND_SETS[piece]] ^= bit
    position.board[square] ^= piece
    position.board_key ^= SQUARE_KEYS[piece][square]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_to_hand(
    position: cython.pointer[ShogiPosition], side: cython.int, kind: cython.int, count: cython.int
) -> cython.void:
    position.hands[side] += count * one_of(kind)
    position.hands_key += count * HAND_KEYS[piece_of(side, kind)]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_to_pile(
    position: cython.pointer[ShogiPosition], side: cython.int, kind: cython.int, count: cython.int
) -> cython.void:
    unit: Key = PILE_KEYS[piece_of(side, kind)]
    before: cython.int = count_of(position.piles[side], kind)
    position.board_key ^= (before * unit) ^ ((before + count) * unit)
    position.piles[side] += count * one_of(kind)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def recall_blanks(position: cython.pointer[ShogiPosition]) -> cython.void:
    kind: cython.int
    for kind in range(LANCE, BLANK):
        position.sets[kind] &= ~position.sets[BLANK]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def lend_blanks(position: cython.pointer[ShogiPosition]) -> cython.void:
    side: cython.int
    kind: cython.int
    for side in range(2):
        blanks: Bitboard = blanks_of(position, side)
        for kind in range(LANCE, BLANK):
            position.sets[kind] |= blanks if count_of(position.piles[side], kind) else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def lacks_blanks(position: cython.pointer[ShogiPosition]) -> cython.bint:
    return not blanks_of(position, 0) or not blanks_of(position, 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def reset_doubles(position: cython.pointer[ShogiPosition]) -> cython.void:
    doubles: Bitboard = doubles_of(position, 0) | doubles_of(position, 1)
    while doubles:
        square: cython.int = lowest_square(doubles)
        doubles &= doubles - 1
        piece: cython.int = position.board[square]
        toggle_piece(position, square, piece)
        toggle_piece(position, square, piece & SECOND_SIDE | BLANK)
        add_to_pile(position, piece >> SIDE_SHIFT, BASE_KINDS[piece], 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def aiming_at(position: cython.pointer[ShogiPosition], side: cython.int, square: cython.int) -> Bitboard:
    """Return the pieces of `side` that would attack a square if nothing stood between."""
    return unite_overlaps(position.sets, POSTS[side][square]) & position.sides[side]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def attackers_of(
    position: cython.pointer[ShogiPosition], side: cython.int, square: cython.int, occupied: Bitboard
) -> Bitboard:
    """Return the pieces of `side` that attack a square, when only `occupied` are on the board."""
    found: Bitboard = aiming_at(position, side, square) & occupied
    sliders: Bitboard = found & DISTANT_POSTS[square]
    while sliders:
        slider: cython.int = lowest_square(sliders)
        sliders &= sliders - 1
        found ^= SQUARE_BITS[slider if BETWEEN[square][slider] & occupied else NO_SQUARE]
    return found


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def step_attack_map(position: cython.pointer[ShogiPosition], side: cython.int, pieces: Bitboard) -> Bitboard:
    """Return every square that some of `pieces`, all of `side`, attack without sliding."""
    like_gold: Bitboard = pieces & (position.sets[GOLD] | position.sets[KING_STEPPERS])
    like_silver: Bitboard = pieces & (position.sets[SILVER] | position.sets[KING_STEPPERS])
    ahead: Bitboard = advance(side, like_gold | like_silver)
    leaps: Bitboard = advance(side, advance(side, pieces & position.sets[KNIGHT]))
    flanks: Bitboard = sideways(ahead | leaps | like_gold | advance(side ^ 1, like_silver))
    return flanks | ahead | advance(side, pieces & position.sets[PAWN]) | advance(side ^ 1, like_gold)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_checks_and_pins(position: cython.pointer[ShogiPosition]) -> cython.void:
    enemy: cython.int = position.side ^ 1
    king: cython.int = position.kings[position.side]
    checkers: Bitboard = aiming_at(position, enemy, king)
    pinned: Bitboard = 0
    sliders: Bitboard = checkers & DISTANT_POSTS[king]
    checkers ^= sliders
    while sliders:
        slider: cython.int = lowest_square(sliders)
        sliders &= sliders - 1
        shields: Bitboard = BETWEEN[king][slider] & occupied_squares(position)
        if not shields:
            checkers |= SQUARE_BITS[slider]
        elif not has_several(shields):
            pinned |= shields
    position.checkers = checkers
    position.pinned = pinned & ~position.sides[enemy]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def end_shogi_turn(position: cython.pointer[ShogiPosition]) -> cython.void:
    position.side ^= 1
    position.board_key ^= turn_key()
    find_checks_and_pins(position)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def play_shogi(after: cython.pointer[ShogiPosition], before: cython.pointer[ShogiPosition], move: Move) -> cython.void:
    """Write to `after` what a legal move makes of `before`."""
    copy_in_chunks(after, before, cython.sizeof(ShogiPosition))
    side: cython.int = before.side
    origin: cython.int = origin_of(move)
    destination: cython.int = destination_of(move)
    piece: cython.int = landing_piece(move)
    captured: cython.int = before.board[destination]
    changes_blanks: cython.bint = before.is_bario and (
        move & DEFINES != 0 or piece & KIND_MASK == BLANK or captured & KIND_MASK == BLANK or lacks_blanks(before)
    )
    if changes_blanks:
        recall_blanks(after)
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
    if changes_blanks:
        if move & DEFINES:
            add_to_pile(after, side, piece & KIND_MASK, -1)
        if lacks_blanks(after):
            reset_doubles(after)
        lend_blanks(after)
    end_shogi_turn(after)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def may_declare_shogi(position: cython.pointer[ShogiPosition]) -> cython.bint:
    side: cython.int = position.side
    king: Bitboard = SQUARE_BITS[position.kings[side]]
    if not king & ZONES[side] or position.checkers:
        return False
    entered: Bitboard = position.sides[side] & ZONES[side] & ~king
    if count_squares(entered) < 10:
        return False
    majors: Bitboard = entered & (position.sets[ROOK] | position.sets[BISHOP]) & ~position.sets[BLANK]
    points: cython.int = count_squares(entered) + 4 * count_squares(majors)
    kind: cython.int
    for kind in range(PAWN, BLANK + 1):
        points += count_of(position.hands[side], kind) * (5 if BISHOP <= kind <= ROOK else 1)
    return points >= 28 - side
