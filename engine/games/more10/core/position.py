"""MORE10: the position, its moves and how they change it. A set of squares is a ten-bit number."""

from cython import bint, cfunc, declare, int as i32, pointer, struct, uchar as u8, ushort as u16, void

from henka.engine.core.constants import (
    CAPTURES,
    DEFINES,
    KIND_MASK,
    LOST,
    ONGOING,
    PIECE_SHIFT,
    PIECES,
    QUIET_MOVES,
    SIDE_SHIFT,
    WON,
)
from henka.engine.core.native import Key, Move, count_bits, lowest_bit, native, native_inline
from henka.engine.core.native.memory import require
from henka.engine.core.rules.encoding import (
    SQUARE_KEYS,
    destination_of,
    landing_piece,
    move_stem,
    origin_of,
    piece_of,
    turn_key,
)

from .constants import MAX_ARMY, MORE10_KING, MORE10_SQUARES, UNO

More10Position = struct(
    key=Key,
    sides=u16[2],
    kinds=u16[MORE10_KING + 1],
    board=u8[MORE10_SQUARES],
    side=u8,
)

# By piece and square: every destination, and those one square away.
MORE10_REACH = declare(u16[MORE10_SQUARES][PIECES])
MORE10_NEIGHBOURS = declare(u16[MORE10_SQUARES])


@native
def more10_step_is_allowed(kind: i32, changes_file: bint, ranks_forward: i32) -> bint:
    if changes_file:
        return 0 <= ranks_forward <= 1 or (kind == MORE10_KING and ranks_forward == -1)
    stride: i32 = 1 if kind == MORE10_KING else kind
    return ranks_forward == stride or -stride <= ranks_forward < 0


@native
def prepare_more10() -> void:
    origin: i32
    destination: i32
    side: i32
    kind: i32
    for origin in range(MORE10_SQUARES):
        for destination in range(MORE10_SQUARES):
            for side in range(2):
                ranks_forward: i32 = (destination // 2 - origin // 2) * (1 - 2 * side)
                for kind in range(UNO, MORE10_KING + 1):
                    if more10_step_is_allowed(kind, (origin ^ destination) & 1, ranks_forward):
                        MORE10_REACH[piece_of(side, kind)][origin] |= 1 << destination
        MORE10_NEIGHBOURS[origin] = MORE10_REACH[MORE10_KING][origin]


@native_inline
def toggle_more10_piece(position: pointer[More10Position], square: i32, piece: i32) -> void:
    position.sides[piece >> SIDE_SHIFT] ^= 1 << square
    position.kinds[piece & KIND_MASK] ^= 1 << square
    position.board[square] ^= piece
    position.key ^= SQUARE_KEYS[piece][square]


@native_inline
def more10_destinations(position: pointer[More10Position], origin: i32) -> i32:
    """Return where the piece on a square can land, whoever is to move."""
    piece: i32 = position.board[origin]
    kind: i32 = piece & KIND_MASK
    reach: i32 = MORE10_REACH[piece][origin]
    if kind == MORE10_KING:
        return reach
    prey: i32 = position.kinds[kind % 3 + 1] | position.kinds[MORE10_KING] & MORE10_NEIGHBOURS[origin]
    return reach & (~(position.sides[0] | position.sides[1]) | prey & position.sides[piece >> SIDE_SHIFT ^ 1])


@native
def more10_attackers(position: pointer[More10Position], side: i32, square: i32) -> i32:
    found: i32 = 0
    origin: i32
    for origin in range(MORE10_SQUARES):
        if position.sides[side] >> origin & 1:
            found |= (more10_destinations(position, origin) >> square & 1) << origin
    return found


@native_inline
def is_more10_last_rank(side: i32, square: i32) -> bint:
    return square >> 1 == (4 if side == 0 else 0)


@native
def generate_more10(position: pointer[More10Position], moves: pointer[Move], wanted: i32) -> i32:
    """Write the legal moves of the `wanted` sort and return their number. Taking one's own piece is a quiet move."""
    side: i32 = position.side
    enemies: i32 = position.sides[side ^ 1]
    targets: i32 = enemies if wanted == CAPTURES else ~enemies if wanted == QUIET_MOVES else -1
    movers: i32 = position.sides[side] if enemies else 0
    count: i32 = 0
    becomes: i32
    while movers:
        origin: i32 = lowest_bit(movers)
        movers &= movers - 1
        kind: i32 = position.board[origin] & KIND_MASK
        reach: i32 = more10_destinations(position, origin) & targets
        while reach:
            destination: i32 = lowest_bit(reach)
            reach &= reach - 1
            stem: Move = move_stem(origin, piece_of(side, 0)) | destination
            if kind == MORE10_KING:
                moves[count] = stem | MORE10_KING << PIECE_SHIFT
                count += 1
                continue
            crowned: bint = is_more10_last_rank(side, destination)
            for becomes in range(UNO, MORE10_KING + 1):
                if crowned or (becomes != kind and becomes != MORE10_KING):
                    moves[count] = stem | becomes << PIECE_SHIFT | DEFINES
                    count += 1
    return count


@native
def is_still_legal_more10(position: pointer[More10Position], move: Move) -> bint:
    """Tell whether a move that was legal in some position is legal in this one."""
    mover: i32 = position.board[origin_of(move)]
    piece: i32 = landing_piece(move)
    if not mover or mover >> SIDE_SHIFT != position.side or piece >> SIDE_SHIFT != position.side:
        return False
    if not position.sides[position.side ^ 1]:
        return False
    if not more10_destinations(position, origin_of(move)) >> destination_of(move) & 1:
        return False
    if mover & KIND_MASK == MORE10_KING:
        return not move & DEFINES
    return move & DEFINES != 0 and (piece != mover or is_more10_last_rank(position.side, destination_of(move)))


@native_inline
def play_more10(after: pointer[More10Position], before: pointer[More10Position], move: Move) -> void:
    """Write to `after` what a legal move makes of `before`."""
    after[0] = before[0]
    destination: i32 = destination_of(move)
    toggle_more10_piece(after, origin_of(move), before.board[origin_of(move)])
    if before.board[destination]:
        toggle_more10_piece(after, destination, before.board[destination])
    toggle_more10_piece(after, destination, landing_piece(move))
    after.side ^= 1
    after.key ^= turn_key()


@native_inline
def more10_material_verdict(position: pointer[More10Position]) -> i32:
    if not position.sides[position.side]:
        return LOST
    return ONGOING if position.sides[position.side ^ 1] else WON


@cfunc
def load_more10(position: pointer[More10Position], board: bytes, side: i32) -> bint:
    require(len(board) == MORE10_SQUARES, "wrong board size")
    square: i32
    for square in range(MORE10_SQUARES):
        piece: i32 = board[square]
        if piece:
            require(piece < PIECES and UNO <= piece & KIND_MASK <= MORE10_KING, "unknown piece")
            toggle_more10_piece(position, square, piece)
    require(max(count_bits(position.sides[0]), count_bits(position.sides[1])) <= MAX_ARMY, "too many pieces")
    position.side = side
    position.key ^= side * turn_key()
    return True
