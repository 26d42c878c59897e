"""Legal moves in shogi and Bario Shogi. Each `add_` function writes at `out` and returns the new end of the list."""

import cython

if not cython.compiled:
    from .bitboard import (
        BISHOP_APPROACHES,
        EMPTY_BOARD_REACH,
        LANCE_APPROACHES,
        LINES,
        LIVING_SQUARES,
        ROOK_APPROACHES,
        SQUARE_BITS,
        WHOLE_BOARD,
        ZONES,
        advance,
        attacks_as,
        slider_attack_map,
    )
    from .constants import (
        BISHOP,
        BLANK,
        CAPTURES,
        DEFINES,
        FEW_TARGETS,
        GOLD,
        HORSE,
        KIND_MASK,
        KING,
        KNIGHT,
        LANCE,
        NO_SQUARE,
        ORIGIN_SHIFT,
        PAWN,
        PIECE_SHIFT,
        PROMOTED,
        PROMOTES,
        QUIET_MOVES,
        ROOK,
        SILVER,
        SQUARES,
    )
    from .encoding import Tally, move_stem, one_of, piece_of
    from .intrinsics import Bitboard, Move, count_squares, lowest_bit, lowest_square, store_eight
    from .shogi_legality import (
        attacked_after_reset,
        check_answers,
        lone_blank,
        pawn_drop_squares,
        pin_line,
        survives_reset,
    )
    from .shogi_position import ShogiPosition, aiming_at, attackers_of, doubles_of, occupied_squares, step_attack_map

# By byte: the numbers of its set bits, and how many there are.
BIT_NUMBERS = cython.declare(Move[8][256])
BIT_COUNTS = cython.declare(cython.uchar[256])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prepare_move_writer() -> cython.void:
    byte: cython.int
    bit: cython.int
    for byte in range(256):
        for bit in range(8):
            if byte >> bit & 1:
                BIT_NUMBERS[byte][BIT_COUNTS[byte]] = bit
                BIT_COUNTS[byte] += 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_few(out: cython.pointer[Move], stem: Move, squares: Bitboard) -> cython.pointer[Move]:
    while squares:
        out[0] = stem + lowest_square(squares)
        out += 1
        squares &= squares - 1
    return out


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_many(out: cython.pointer[Move], stem: Move, step: Move, squares: Bitboard) -> cython.pointer[Move]:
    """Add `stem + step * square` for each square, eight squares at a time and without a branch."""
    first: cython.int
    for first in range(0, SQUARES, 8):
        byte: cython.int = cython.cast(cython.uchar, squares >> first)
        store_eight(out, BIT_NUMBERS[byte], stem + step * first, step)
        out += BIT_COUNTS[byte]
    return out


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_pawn_moves(
    position: cython.pointer[ShogiPosition],
    out: cython.pointer[Move],
    side: cython.int,
    movers: Bitboard,
    targets: Bitboard,
    pinned: Bitboard,
) -> cython.pointer[Move]:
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


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_set_moves(
    position: cython.pointer[ShogiPosition],
    out: cython.pointer[Move],
    side: cython.int,
    kind: cython.int,
    movers: Bitboard,
    targets: Bitboard,
    pinned: Bitboard,
) -> cython.pointer[Move]:
    """Add the moves of those `movers` that move like `kind`: that piece, promoted ones, and blanks taking its tile."""
    pieces: Bitboard = position.sets[kind] & movers
    while pieces:
        origin: cython.int = lowest_square(pieces)
        pieces &= pieces - 1
        piece: cython.int = position.board[origin]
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


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_board_moves(
    position: cython.pointer[ShogiPosition],
    out: cython.pointer[Move],
    side: cython.int,
    movers: Bitboard,
    targets: Bitboard,
    pinned: Bitboard,
) -> cython.pointer[Move]:
    out = add_pawn_moves(position, out, side, movers, targets, pinned)
    out = add_set_moves(position, out, side, LANCE, movers, targets, pinned)
    out = add_set_moves(position, out, side, KNIGHT, movers, targets, pinned)
    out = add_set_moves(position, out, side, SILVER, movers, targets, pinned)
    out = add_set_moves(position, out, side, GOLD, movers, targets, pinned)
    out = add_set_moves(position, out, side, BISHOP, movers, targets, pinned)
    return add_set_moves(position, out, side, ROOK, movers, targets, pinned)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def able_to_reach(
    position: cython.pointer[ShogiPosition], side: cython.int, movers: Bitboard, targets: Bitboard
) -> Bitboard:
    """Return `movers`, less those that can be ruled out cheaply because the targets are few."""
    if count_squares(targets) > FEW_TARGETS:
        return movers
    aiming: Bitboard = 0
    while targets:
        aiming |= aiming_at(position, side, lowest_square(targets))
        targets &= targets - 1
    return movers & aiming


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_king_moves(
    position: cython.pointer[ShogiPosition], out: cython.pointer[Move], side: cython.int, targets: Bitboard
) -> cython.pointer[Move]:
    king: cython.int = position.kings[side]
    targets &= EMPTY_BOARD_REACH[KING][king]
    if not targets:
        return out
    enemy: cython.int = side ^ 1
    enemies: Bitboard = position.sides[enemy]
    occupied: Bitboard = occupied_squares(position) ^ SQUARE_BITS[king]
    attacked: Bitboard = (
        step_attack_map(position, enemy, enemies)
        | slider_attack_map(LANCE, enemy, enemies & position.sets[LANCE] & LANCE_APPROACHES[enemy][king], occupied)
        | slider_attack_map(BISHOP, enemy, enemies & position.sets[BISHOP] & BISHOP_APPROACHES[king], occupied)
        | slider_attack_map(ROOK, enemy, enemies & position.sets[ROOK] & ROOK_APPROACHES[king], occupied)
    )
    return add_few(out, move_stem(king, piece_of(side, KING)), targets & ~attacked)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_drops(
    position: cython.pointer[ShogiPosition], out: cython.pointer[Move], side: cython.int, vacant: Bitboard
) -> cython.pointer[Move]:
    hand: Tally = position.hands[side]
    while hand:
        kind: cython.int = lowest_bit(hand) // 8 + 1
        hand &= ~(255 * one_of(kind))
        piece: cython.int = piece_of(side, kind)
        squares: Bitboard = (
            pawn_drop_squares(position, side, vacant) if kind == PAWN else vacant & LIVING_SQUARES[piece]
        )
        out = add_many(out, move_stem(NO_SQUARE, piece), 1, squares)
    return out


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def add_resetting_moves(
    position: cython.pointer[ShogiPosition], out: cython.pointer[Move], movers: Bitboard, targets: Bitboard
) -> cython.pointer[Move]:
    """Add moves that all cause a reset. Today's checks and pins say nothing about them, so each is judged alone."""
    side: cython.int = position.side
    king: cython.int = position.kings[side]
    end: cython.pointer[Move] = add_board_moves(position, out, side, movers, targets, 0)
    if movers & SQUARE_BITS[king]:
        end = add_few(end, move_stem(king, piece_of(side, KING)), targets & EMPTY_BOARD_REACH[KING][king])
    elif king == NO_SQUARE or not attacked_after_reset(position, king, occupied_squares(position) & ~movers, 0):
        return end
    candidate: cython.pointer[Move] = out
    while candidate != end:
        if survives_reset(position, candidate[0]):
            out[0] = candidate[0]
            out += 1
        candidate += 1
    return out


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_legal_moves(
    position: cython.pointer[ShogiPosition], out: cython.pointer[Move], side: cython.int, squares: Bitboard
) -> cython.pointer[Move]:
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


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def generate_onto(
    position: cython.pointer[ShogiPosition], moves: cython.pointer[Move], squares: Bitboard
) -> cython.int:
    """Write the legal moves that end on `squares` and return their number. `moves` has room for MAX_MOVES."""
    # A literal side lets the C compiler build one generator for each.
    if position.side == 0:
        return add_legal_moves(position, moves, 0, squares) - moves
    return add_legal_moves(position, moves, 1, squares) - moves


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def generate_shogi(
    position: cython.pointer[ShogiPosition], moves: cython.pointer[Move], wanted: cython.int
) -> cython.int:
    enemies: Bitboard = position.sides[position.side ^ 1]
    squares: Bitboard = (
        enemies if wanted == CAPTURES else WHOLE_BOARD ^ enemies if wanted == QUIET_MOVES else WHOLE_BOARD
    )
    return generate_onto(position, moves, squares)
