"""MORE10: the position, its moves and how they change it. A set of squares is a ten-bit number."""

import cython

if not cython.compiled:
    from .constants import (
        CAPTURES,
        DEFINES,
        KIND_MASK,
        MORE10_KING,
        MORE10_SQUARES,
        PIECE_SHIFT,
        PIECES,
        QUIET_MOVES,
        SIDE_SHIFT,
        UNO,
    )
    from .encoding import SQUARE_KEYS, destination_of, landing_piece, move_stem, origin_of, piece_of, turn_key
    from .intrinsics import Key, Move, lowest_bit

More10Position = cython.struct(
    key=Key,
    sides=cython.ushort[2],
    kinds=cython.ushort[MORE10_KING + 1],
    board=cython.uchar[MORE10_SQUARES],
    side=cython.uchar,
)

# By piece and square: every destination, and those one square away.
MORE10_REACH = cython.declare(cython.ushort[MORE10_SQUARES][PIECES])
MORE10_NEIGHBOURS = cython.declare(cython.ushort[MORE10_SQUARES])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def more10_step_is_allowed(kind: cython.int, changes_file: cython.bint, ranks_forward: cython.int) -> cython.bint:
    if changes_file:
        return 0 <= ranks_forward <= 1 or (kind == MORE10_KING and ranks_forward == -1)
    stride: cython.int = 1 if kind == MORE10_KING else kind
    return ranks_forward == stride or -stride <= ranks_forward < 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prepare_more10() -> cython.void:
    origin: cython.int
    destination: cython.int
    side: cython.int
    kind: cython.int
    for origin in range(MORE10_SQUARES):
        for destination in range(MORE10_SQUARES):
            for side in range(2):
                ranks_forward: cython.int = (destination // 2 - origin // 2) * (1 - 2 * side)
                for kind in range(UNO, MORE10_KING + 1):
                    if more10_step_is_allowed(kind, (origin ^ destination) & 1, ranks_forward):
                        MORE10_REACH[piece_of(side, kind)][origin] |= 1 << destination
        MORE10_NEIGHBOURS[origin] = MORE10_REACH[MORE10_KING][origin]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def toggle_more10_piece(position: cython.pointer[More10Position], square: cython.int, piece: cython.int) -> cython.void:
    position.sides[piece >> SIDE_SHIFT] ^= 1 << square
    position.kinds[piece & KIND_MASK] ^= 1 << square
    position.board[square] ^= piece
    position.key ^= SQUARE_KEYS[piece][square]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def more10_destinations(position: cython.pointer[More10Position], origin: cython.int) -> cython.int:
    """Return where the piece on a square can land, whoever is to move."""
    piece: cython.int = position.board[origin]
    kind: cython.int = piece & KIND_MASK
    reach: cython.int = MORE10_REACH[piece][origin]
    if kind == MORE10_KING:
        return reach
    prey: cython.int = position.kinds[kind % 3 + 1] | position.kinds[MORE10_KING] & MORE10_NEIGHBOURS[origin]
    return reach & (~(position.sides[0] | position.sides[1]) | prey & position.sides[piece >> SIDE_SHIFT ^ 1])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_more10_last_rank(side: cython.int, square: cython.int) -> cython.bint:
    return square >> 1 == (4 if side == 0 else 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def generate_more10(
    position: cython.pointer[More10Position], moves: cython.pointer[Move], wanted: cython.int
) -> cython.int:
    """Write the legal moves of the `wanted` sort and return their number. Taking one's own piece is a quiet move."""
    side: cython.int = position.side
    enemies: cython.int = position.sides[side ^ 1]
    targets: cython.int = enemies if wanted == CAPTURES else ~enemies if wanted == QUIET_MOVES else -1
    movers: cython.int = position.sides[side] if enemies else 0
    count: cython.int = 0
    becomes: cython.int
    while movers:
        origin: cython.int = lowest_bit(movers)
        movers &= movers - 1
        kind: cython.int = position.board[origin] & KIND_MASK
        reach: cython.int = more10_destinations(position, origin) & targets
        while reach:
            destination: cython.int = lowest_bit(reach)
            reach &= reach - 1
            stem: Move = move_stem(origin, piece_of(side, 0)) | destination
            if kind == MORE10_KING:
                moves[count] = stem | MORE10_KING << PIECE_SHIFT
                count += 1
                continue
            crowned: cython.bint = is_more10_last_rank(side, destination)
            for becomes in range(UNO, MORE10_KING + 1):
                if crowned or (becomes != kind and becomes != MORE10_KING):
                    moves[count] = stem | becomes << PIECE_SHIFT | DEFINES
                    count += 1
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_still_legal_more10(position: cython.pointer[More10Position], move: Move) -> cython.bint:
    """Tell whether a move that was legal in some position is legal in this one."""
    mover: cython.int = position.board[origin_of(move)]
    piece: cython.int = landing_piece(move)
    if not mover or mover >> SIDE_SHIFT != position.side or piece >> SIDE_SHIFT != position.side:
        return False
    if not position.sides[position.side ^ 1]:
        return False
    if not more10_destinations(position, origin_of(move)) >> destination_of(move) & 1:
        return False
    if mover & KIND_MASK == MORE10_KING:
        return not move & DEFINES
    return move & DEFINES != 0 and (piece != mover or is_more10_last_rank(position.side, destination_of(move)))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def play_more10(
    after: cython.pointer[More10Position], before: cython.pointer[More10Position], move: Move
) -> cython.void:
    """Write to `after` what a legal move makes of `before`."""
    after[0] = before[0]
    destination: cython.int = destination_of(move)
    toggle_more10_piece(after, origin_of(move), before.board[origin_of(move)])
    if before.board[destination]:
        toggle_more10_piece(after, destination, before.board[destination])
    toggle_more10_piece(after, destination, landing_piece(move))
    after.side ^= 1
    after.key ^= turn_key()
