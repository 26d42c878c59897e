"""The legal moves that give check, in shogi and Bario Shogi, found without listing the others."""

from cython import address, declare, int as i32, pointer

from henka.engine.core.constants import ALL_MOVES, KIND_MASK, NO_SQUARE, PROMOTED, PROMOTES
from henka.engine.core.native import Bitboard, Move, lowest_square, native, native_inline
from henka.engine.core.rules.encoding import count_of, destination_of, landing_piece, move_stem, piece_of

from .bitboard import BETWEEN, SQUARE_BITS, WHOLE_BOARD, ZONES, has_several, has_square
from .constants import BLANK, GOLD, LANCE, PAWN, TOKIN
from .legality import check_answers, find_shogi_check_squares, pawn_drop_squares
from .movegen import add_few, add_king_moves, add_pawn_moves, add_set_moves, generate_shogi
from .position import SLIDING_ATTACKERS, ShogiPosition, aiming_at, blanks_of, occupied_squares, play_shogi


@native_inline
def lands_on(squares: pointer[Bitboard], move: Move) -> i32:
    """Return 1 if a move ends on one of the squares given for its kind, else 0."""
    return has_square(squares + (landing_piece(move) & KIND_MASK), destination_of(move))


@native_inline
def discovering_pieces(position: pointer[ShogiPosition]) -> Bitboard:
    """Return the pieces of the side to move that stand alone between one of its sliders and the enemy king."""
    side: i32 = position.side
    king: i32 = position.kings[side ^ 1]
    found: Bitboard = 0
    sliders: Bitboard = aiming_at(position, side, king) & SLIDING_ATTACKERS[king]
    while sliders:
        shields: Bitboard = BETWEEN[king][lowest_square(sliders)] & occupied_squares(position)
        sliders &= sliders - 1
        if not has_several(shields):
            found |= shields
    return found & position.sides[side]


@native
def keep_checks(position: pointer[ShogiPosition], out: pointer[Move], end: pointer[Move]) -> pointer[Move]:
    """Play each of a list of legal moves, keep those that give check, and return the list's new end."""
    after = declare(ShogiPosition)
    candidate: pointer[Move] = out
    while candidate != end:
        play_shogi(address(after), position, candidate[0])
        if after.checkers:
            out[0] = candidate[0]
            out += 1
        candidate += 1
    return out


@native
def add_moves_toward(
    position: pointer[ShogiPosition], out: pointer[Move], movers: Bitboard, squares: pointer[Bitboard]
) -> pointer[Move]:
    """Add the legal moves of `movers`, but the king, that end on the `squares` of their kind, promoted or not."""
    side: i32 = position.side
    targets: Bitboard = check_answers(position) & ~position.sides[side]
    out = add_pawn_moves(position, out, side, movers, targets & squares[TOKIN], position.pinned)
    kind: i32
    for kind in range(LANCE, BLANK):
        wanted: Bitboard = squares[kind] if kind == GOLD else squares[kind] | squares[kind + PROMOTED]
        out = add_set_moves(position, out, side, kind, movers, targets & wanted, position.pinned)
    return out


@native_inline
def add_direct_checks(
    position: pointer[ShogiPosition], out: pointer[Move], movers: Bitboard, squares: pointer[Bitboard]
) -> pointer[Move]:
    candidate: pointer[Move] = out
    end: pointer[Move] = add_moves_toward(position, out, movers, squares)
    while candidate != end:
        move: Move = candidate[0]
        out[0] = move
        out += lands_on(squares, move)
        candidate += 1
    return out


@native
def add_discoverers_checks(position: pointer[ShogiPosition], out: pointer[Move], movers: Bitboard) -> pointer[Move]:
    side: i32 = position.side
    anywhere = declare(Bitboard[16])
    kind: i32
    for kind in range(16):
        anywhere[kind] = WHOLE_BOARD
    end: pointer[Move] = add_moves_toward(position, out, movers, anywhere)
    if movers & SQUARE_BITS[position.kings[side]]:
        end = add_king_moves(position, end, side, ~position.sides[side])
    # A blank that takes the last tile of a kind may rob the slider behind it of its line, so each move is played.
    return keep_checks(position, out, end)


@native_inline
def add_checking_drops(
    position: pointer[ShogiPosition], out: pointer[Move], squares: pointer[Bitboard]
) -> pointer[Move]:
    side: i32 = position.side
    vacant: Bitboard = check_answers(position) & ~occupied_squares(position)
    for_blank: Bitboard = 0
    kind: i32
    for kind in range(PAWN, BLANK + 1):
        targets: Bitboard = vacant & (for_blank if kind == BLANK else squares[kind])
        if count_of(position.piles[side], kind):
            for_blank |= targets
        if targets and count_of(position.hands[side], kind):
            if kind == PAWN:
                targets = pawn_drop_squares(position, side, targets)
            out = add_few(out, move_stem(NO_SQUARE, piece_of(side, kind)), targets)
    return out


@native
def generate_checks(position: pointer[ShogiPosition], moves: pointer[Move]) -> i32:
    """Write the legal moves that give check and return their number. `moves` has room for MAX_MOVES."""
    side: i32 = position.side
    if position.kings[side ^ 1] == NO_SQUARE:
        return 0
    # With a side down to its last blank, a move may cause a reset, which can give check from anywhere.
    if position.is_bario and not (has_several(blanks_of(position, 0)) and has_several(blanks_of(position, 1))):
        return keep_checks(position, moves, moves + generate_shogi(position, moves, ALL_MOVES)) - moves
    squares = declare(Bitboard[16])
    find_shogi_check_squares(position, squares)
    discoverers: Bitboard = discovering_pieces(position)
    out: pointer[Move] = add_direct_checks(position, moves, position.sides[side] & ~discoverers, squares)
    if discoverers:
        out = add_discoverers_checks(position, out, discoverers)
    return add_checking_drops(position, out, squares) - moves


@native
def generate_quiet_checks_and_promotions(
    position: pointer[ShogiPosition], moves: pointer[Move], squares: pointer[Bitboard]
) -> i32:
    """Write the quiet moves that promote, or end on the checking `squares` of their kind. None may cause a reset."""
    side: i32 = position.side
    vacant: Bitboard = WHOLE_BOARD & ~occupied_squares(position)
    in_zone: Bitboard = position.sides[side] & ZONES[side]
    wanted = declare(Bitboard[16])
    kind: i32
    for kind in range(PAWN, BLANK):
        wanted[kind] = squares[kind] & vacant
        promoting: Bitboard = WHOLE_BOARD if position.sets[kind] & in_zone else ZONES[side]
        wanted[kind + PROMOTED] = (squares[kind + PROMOTED] | promoting) & vacant
    out: pointer[Move] = moves
    index: i32
    for index in range(add_moves_toward(position, moves, position.sides[side], wanted) - moves):
        out[0] = moves[index]
        out += lands_on(squares, out[0]) | (out[0] & PROMOTES != 0)
    return add_checking_drops(position, out, squares) - moves
