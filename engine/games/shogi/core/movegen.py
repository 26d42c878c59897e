"""Legal moves in shogi and Bario Shogi. Each `add_` function writes at `out` and returns the new end of the list."""

from cython import cast, declare, int as i32, pointer, uchar as u8, void

from henka.engine.core.constants import (
    CAPTURES,
    DEFINES,
    KIND_MASK,
    NO_SQUARE,
    ORIGIN_SHIFT,
    PIECE_SHIFT,
    PROMOTED,
    PROMOTES,
    QUIET_MOVES,
    SQUARES,
)
from henka.engine.core.native import (
    Bitboard,
    Key,
    Move,
    count_squares,
    lowest_bit,
    lowest_square,
    native,
    native_inline,
    store_eight,
)
from henka.engine.core.rules.encoding import Tally, move_stem, one_of, piece_of

from .bitboard import (
    BISHOP_APPROACHES,
    EMPTY_BOARD_REACH,
    LANCE_APPROACHES,
    LINES,
    LIVING_SQUARES,
    ROOK_APPROACHES,
    SQUARE_BITS,
    STEP_APPROACHES,
    WHOLE_BOARD,
    ZONES,
    advance,
    attacks_as,
    slider_attack_map,
)
from .constants import BISHOP, BLANK, FEW_TARGETS, GOLD, HORSE, KING, KNIGHT, LANCE, PAWN, ROOK, SILVER
from .legality import attacked_after_reset, check_answers, lone_blank, pawn_drop_squares, pin_line, survives_reset
from .position import ShogiPosition, aiming_at, attackers_of, doubles_of, occupied_squares, step_attack_map

# By byte: the numbers of its set bits, and how many there are.
BIT_NUMBERS = declare(Move[8][256])
BIT_COUNTS = declare(u8[256])


@native
def prepare_move_writer() -> void:
    byte: i32
    bit: i32
    for byte in range(256):
        for bit in range(8):
            if byte >> bit & 1:
                BIT_NUMBERS[byte][BIT_COUNTS[byte]] = bit
                BIT_COUNTS[byte] += 1


@native_inline
def add_few(out: pointer[Move], stem: Move, squares: Bitboard) -> pointer[Move]:
    half: i32
    for half in range(0, 128, 64):
        bits: Key = cast(Key, squares >> half)
        while bits:
            out[0] = stem + half + lowest_bit(bits)
            out += 1
            bits &= bits - 1
    return out


@native_inline
def add_many(out: pointer[Move], stem: Move, step: Move, squares: Bitboard) -> pointer[Move]:
    """Add `stem + step * square` for each square, eight squares at a time and without a branch."""
    first: i32
    for first in range(0, SQUARES, 8):
        byte: i32 = cast(u8, squares >> first)
        store_eight(out, BIT_NUMBERS[byte], stem + step * first, step)
        out += BIT_COUNTS[byte]
    return out


@native_inline
def add_pawn_moves(
    position: pointer[ShogiPosition],
    out: pointer[Move],
    side: i32,
    movers: Bitboard,
    targets: Bitboard,
    pinned: Bitboard,
) -> pointer[Move]:
    pawns: Bitboard = position.sets[PAWN] & movers
    if pawns & pinned:
        pawns &= ~pinned | LINES[position.kings[side]].file
    pushes: Bitboard = advance(side, pawns) & targets
    if not pushes:
        return out
    # A pawn's origin is its destination plus or minus one, so the whole move is linear in the destination.
    step: Move = 1 + (1 << ORIGIN_SHIFT)
    stem: Move = move_stem(0, piece_of(side, PAWN)) + (1 - 2 * side) * (1 << ORIGIN_SHIFT)
    promotions: Bitboard = pushes & ZONES[side]
    while promotions:
        out[0] = stem + (PROMOTED << PIECE_SHIFT) + PROMOTES + step * lowest_square(promotions)
        out += 1
        promotions &= promotions - 1
    return add_many(out, stem, step, pushes & LIVING_SQUARES[piece_of(side, PAWN)])


@native_inline
def add_set_moves(
    position: pointer[ShogiPosition],
    out: pointer[Move],
    side: i32,
    kind: i32,
    movers: Bitboard,
    targets: Bitboard,
    pinned: Bitboard,
) -> pointer[Move]:
    """Add the moves of those `movers` that move like `kind`: that piece, promoted ones, and blanks taking its tile."""
    pieces: Bitboard = position.sets[kind] & movers
    while pieces:
        origin: i32 = lowest_square(pieces)
        pieces &= pieces - 1
        piece: i32 = position.board[origin]
        reach: Bitboard = attacks_as(kind, side, origin, occupied_squares(position))
        if BISHOP <= kind <= ROOK and piece & KIND_MASK >= HORSE:
            reach |= EMPTY_BOARD_REACH[KING][origin]
        reach &= targets
        if pinned & SQUARE_BITS[origin]:
            reach &= pin_line(position, origin)
        stem: Move = move_stem(origin, piece)
        if piece & KIND_MASK == BLANK:
            stem = move_stem(origin, piece_of(side, kind)) | DEFINES
        elif kind != GOLD and piece & KIND_MASK == kind:
            promoting: Bitboard = reach if ZONES[side] & SQUARE_BITS[origin] else reach & ZONES[side]
            out = add_few(out, move_stem(origin, piece + PROMOTED) | PROMOTES, promoting)
        if kind <= KNIGHT:
            reach &= LIVING_SQUARES[piece_of(side, kind)]
        out = add_few(out, stem, reach)
    return out


@native_inline
def add_board_moves(
    position: pointer[ShogiPosition],
    out: pointer[Move],
    side: i32,
    movers: Bitboard,
    targets: Bitboard,
    pinned: Bitboard,
) -> pointer[Move]:
    out = add_pawn_moves(position, out, side, movers, targets, pinned)
    out = add_set_moves(position, out, side, LANCE, movers, targets, pinned)
    out = add_set_moves(position, out, side, KNIGHT, movers, targets, pinned)
    out = add_set_moves(position, out, side, SILVER, movers, targets, pinned)
    out = add_set_moves(position, out, side, GOLD, movers, targets, pinned)
    out = add_set_moves(position, out, side, BISHOP, movers, targets, pinned)
    return add_set_moves(position, out, side, ROOK, movers, targets, pinned)


@native_inline
def able_to_reach(position: pointer[ShogiPosition], side: i32, movers: Bitboard, targets: Bitboard) -> Bitboard:
    """Return `movers`, less those that can be ruled out cheaply because the targets are few."""
    if count_squares(targets) > FEW_TARGETS:
        return movers
    aiming: Bitboard = 0
    while targets:
        aiming |= aiming_at(position, side, lowest_square(targets))
        targets &= targets - 1
    return movers & aiming


@native_inline
def add_king_moves(position: pointer[ShogiPosition], out: pointer[Move], side: i32, targets: Bitboard) -> pointer[Move]:
    king: i32 = position.kings[side]
    targets &= EMPTY_BOARD_REACH[KING][king]
    if not targets:
        return out
    enemy: i32 = side ^ 1
    enemies: Bitboard = position.sides[enemy]
    occupied: Bitboard = occupied_squares(position) ^ SQUARE_BITS[king]
    steppers: Bitboard = enemies & STEP_APPROACHES[king]
    attacked: Bitboard = (
        (step_attack_map(position, enemy, steppers) if steppers else 0)
        | slider_attack_map(LANCE, enemy, enemies & position.sets[LANCE] & LANCE_APPROACHES[enemy][king], occupied)
        | slider_attack_map(BISHOP, enemy, enemies & position.sets[BISHOP] & BISHOP_APPROACHES[king], occupied)
        | slider_attack_map(ROOK, enemy, enemies & position.sets[ROOK] & ROOK_APPROACHES[king], occupied)
    )
    return add_few(out, move_stem(king, piece_of(side, KING)), targets & ~attacked)


@native_inline
def add_drops(position: pointer[ShogiPosition], out: pointer[Move], side: i32, vacant: Bitboard) -> pointer[Move]:
    hand: Tally = position.hands[side]
    while hand:
        kind: i32 = lowest_bit(hand) // 8 + 1
        hand &= ~(255 * one_of(kind))
        piece: i32 = piece_of(side, kind)
        squares: Bitboard = (
            pawn_drop_squares(position, side, vacant) if kind == PAWN else vacant & LIVING_SQUARES[piece]
        )
        out = add_many(out, move_stem(NO_SQUARE, piece), 1, squares)
    return out


@native
def add_resetting_moves(
    position: pointer[ShogiPosition], out: pointer[Move], movers: Bitboard, targets: Bitboard
) -> pointer[Move]:
    """Add moves that all cause a reset. Today's checks and pins say nothing about them, so each is judged alone."""
    side: i32 = position.side
    king: i32 = position.kings[side]
    end: pointer[Move] = add_board_moves(position, out, side, movers, targets, 0)
    if movers & SQUARE_BITS[king]:
        end = add_few(end, move_stem(king, piece_of(side, KING)), targets & EMPTY_BOARD_REACH[KING][king])
    elif king == NO_SQUARE or not attacked_after_reset(position, king, occupied_squares(position) & ~movers, 0):
        return end
    candidate: pointer[Move] = out
    while candidate != end:
        if survives_reset(position, candidate[0]):
            out[0] = candidate[0]
            out += 1
        candidate += 1
    return out


@native_inline
def add_legal_moves(
    position: pointer[ShogiPosition], out: pointer[Move], side: i32, squares: Bitboard
) -> pointer[Move]:
    movers: Bitboard = position.sides[side]
    targets: Bitboard = squares & ~movers
    vacant: Bitboard = squares & ~occupied_squares(position)

    # A reset changes the enemy's attacks only if the enemy has doubles on the board.
    if position.sets[BLANK] and doubles_of(position, side ^ 1):
        last: Bitboard = lone_blank(position, side)
        if last:
            out = add_resetting_moves(position, out, last, targets)
            movers ^= last
        last = lone_blank(position, side ^ 1) & targets
        if last:
            capturers: Bitboard = attackers_of(position, side, lowest_square(last), occupied_squares(position)) & movers
            if capturers:
                out = add_resetting_moves(position, out, capturers, last)
            targets ^= last

    out = add_king_moves(position, out, side, targets)
    answers: Bitboard = check_answers(position)
    movers = able_to_reach(position, side, movers, targets & answers)
    if movers:
        out = add_board_moves(position, out, side, movers, targets & answers, position.pinned)
    if vacant & answers:
        out = add_drops(position, out, side, vacant & answers)
    return out


@native
def generate_onto(position: pointer[ShogiPosition], moves: pointer[Move], squares: Bitboard) -> i32:
    """Write the legal moves that end on `squares` and return their number. `moves` has room for MAX_MOVES."""
    # A literal side lets the C compiler build one generator for each.
    if position.side == 0:
        return add_legal_moves(position, moves, 0, squares) - moves
    return add_legal_moves(position, moves, 1, squares) - moves


@native_inline
def generate_shogi(position: pointer[ShogiPosition], moves: pointer[Move], wanted: i32) -> i32:
    enemies: Bitboard = position.sides[position.side ^ 1]
    squares: Bitboard = (
        enemies if wanted == CAPTURES else WHOLE_BOARD ^ enemies if wanted == QUIET_MOVES else WHOLE_BOARD
    )
    return generate_onto(position, moves, squares)
