"""The hand-written evaluation that shogi and Bario Shogi share: material, placement, mobility and king safety."""

from cython import cast, declare, int as i32, pointer, short as i16, void

from henka.engine.core.constants import KIND_MASK, NO_SQUARE, PIECES, SIDE_SHIFT, SQUARES
from henka.engine.core.native import Bitboard, Key, count_squares, lowest_bit, native, native_inline
from henka.engine.core.rules.encoding import count_of

from .attack_maps import AttackMaps, count_moves
from .bitboard import EMPTY_BOARD_REACH, SQUARE_BITS, advance, has_several, sideways
from .constants import BISHOP, BLANK, GOLD, KING, KNIGHT, LANCE, PAWN, ROOK, SILVER
from .position import ShogiPosition, blanks_of, occupied_squares
from .see import HAND_VALUES, PIECE_VALUES

# Two squares' GRID numbers differ by an amount that tells how they lie to each other.
GRID = declare(i32[SQUARES + 1])
# For the first player: a piece's worth on a square, and by its offset from each side's king.
# A missing king has a GRID number that selects the empty upper half.
SQUARE_SCORES = declare(i16[SQUARES][PIECES])
KING_OFFSET_SCORES = declare(i16[2 * 17 * 17][PIECES][2])
SECOND_RINGS = declare(Bitboard[SQUARES + 1])

# By distance from a king, for a gold; and by kind, the share of that in sixteenths.
GUARD_SCORES = declare(i32[9], [0, 62, 44, 14, -10, -28, -42, -52, -60])
GUARD_SHARES = declare(i32[16], [0, 3, 3, 3, 13, 2, 0, 16, 8, 10, 10, 10, 12, 12, 2, 0])
SIEGE_SCORES = declare(i32[9], [0, 100, 104, 52, 12, -8, -18, -24, -28])
SIEGE_SHARES = declare(i32[16], [0, 6, 5, 8, 14, 6, 8, 14, 12, 22, 20, 20, 20, 14, 16, 0])

# By rank from the owner's side, or by file from the edge.
KING_RANK_SCORES = declare(i32[9], [10, 10, -45, -110, -150, -140, -60, 0, 0])
KING_FILE_SCORES = declare(i32[5], [20, 50, 35, 5, -20])
PAWN_RANK_SCORES = declare(i32[9], [-20, -12, 0, 8, 16, 24, 24, 10, 0])
KNIGHT_RANK_SCORES = declare(i32[9], [0, 0, 8, 0, -4, -10, -30, 0, 0])
SILVER_RANK_SCORES = declare(i32[9], [-14, 4, 18, 24, 22, 14, 8, 0, -20])

# How much a kind in hand adds to an attack on the king.
ATTACK_RESERVES = declare(i32[9], [0, 1, 2, 3, 5, 4, 6, 6, 4])


@native
def square_score(kind: i32, file: i32, rank: i32) -> i32:
    from_edge: i32 = min(file, 8 - file)
    score: i32 = PIECE_VALUES[kind]
    if kind == KING:
        score += KING_RANK_SCORES[rank] + KING_FILE_SCORES[from_edge]
    elif kind == PAWN:
        score += PAWN_RANK_SCORES[rank] // (2 if from_edge == 0 else 1)
    elif kind == LANCE:
        score -= 6 * rank
    elif kind == KNIGHT:
        score += KNIGHT_RANK_SCORES[rank] - (25 if from_edge == 0 else 0)
    elif kind == SILVER:
        score += SILVER_RANK_SCORES[rank] - (30 if from_edge == 0 else 0)
    elif kind == GOLD:
        score += (10 if rank == 1 else 0) - 6 * max(0, rank - 2) - (30 if from_edge == 0 else 0)
    elif kind == ROOK and rank >= 6:
        score += 60
    return score


@native
def prepare_piece_scores(piece: i32) -> void:
    side: i32 = piece >> SIDE_SHIFT
    kind: i32 = piece & KIND_MASK
    sign: i32 = 1 - 2 * side
    index: i32
    for index in range(SQUARES):
        SQUARE_SCORES[piece][index] = sign * square_score(kind, index // 9, index % 9 if side else 8 - index % 9)
    for index in range(17 * 17):
        ahead: i32 = sign * (8 - index % 17)
        distance: i32 = max(abs(index // 17 - 8), abs(ahead))
        guard: i32 = GUARD_SCORES[distance] + (12 if distance <= 2 and ahead > 0 else 0)
        siege: i32 = SIEGE_SCORES[distance] - (30 if distance <= 3 and ahead > 0 else 0)
        KING_OFFSET_SCORES[side][piece][index] = sign * (guard * GUARD_SHARES[kind] // 16)
        KING_OFFSET_SCORES[side ^ 1][piece][index] = sign * (siege * SIEGE_SHARES[kind] // 16)


@native
def prepare_shogi_evaluation() -> void:
    index: i32
    for index in range(PIECES):
        prepare_piece_scores(index)
    GRID[NO_SQUARE] = -145
    for index in range(SQUARES):
        GRID[index] = 17 * (index // 9) + index % 9
        ring: Bitboard = EMPTY_BOARD_REACH[KING][index]
        columns: Bitboard = ring | advance(0, ring) | advance(1, ring)
        SECOND_RINGS[index] = (columns | sideways(columns)) & ~ring & ~SQUARE_BITS[index]


@native_inline
def placement_score(position: pointer[ShogiPosition]) -> i32:
    first: i32 = 144 - GRID[position.kings[0]]
    second: i32 = 144 - GRID[position.kings[1]]
    score: i32 = 0
    half: i32
    for half in range(0, 128, 64):
        squares: Key = cast(Key, occupied_squares(position) >> half)
        while squares:
            square: i32 = half + lowest_bit(squares)
            squares &= squares - 1
            piece: i32 = position.board[square]
            score += SQUARE_SCORES[piece][square]
            score += KING_OFFSET_SCORES[0][piece][first + GRID[square]]
            score += KING_OFFSET_SCORES[1][piece][second + GRID[square]]
    return score


@native_inline
def mobility(position: pointer[ShogiPosition], side: i32, kind: i32, moves: i32) -> i32:
    return moves // 2 if position.sets[kind] & blanks_of(position, side) else moves


@native_inline
def activity_score(position: pointer[ShogiPosition], maps: pointer[AttackMaps], side: i32) -> i32:
    """Score a side's hand and mobility."""
    score: i32 = 2 * mobility(position, side, LANCE, count_moves(position, maps, side, 0))
    score += 6 * mobility(position, side, BISHOP, count_moves(position, maps, side, 1)) + 6 * mobility(
        position, side, ROOK, count_moves(position, maps, side, 2)
    )
    kind: i32
    for kind in range(PAWN, BLANK + 1):
        score += HAND_VALUES[kind] * count_of(position.hands[side], kind)
    pawns: i32 = count_of(position.hands[side], PAWN)
    return score + (25 if pawns else 0) - 30 * max(0, pawns - 4)


@native_inline
def king_danger(position: pointer[ShogiPosition], side: i32, defended: Bitboard, attacked: Bitboard) -> i32:
    king: i32 = position.kings[side]
    ring: Bitboard = EMPTY_BOARD_REACH[KING][king]
    pressure: i32 = 2 * count_squares(ring & attacked) + 3 * count_squares(ring & attacked & ~defended)
    pressure += count_squares(SECOND_RINGS[king] & attacked)
    reserves: i32 = 0
    kind: i32
    for kind in range(PAWN, BLANK + 1):
        reserves += ATTACK_RESERVES[kind] * min(2, count_of(position.hands[side ^ 1], kind))
    reserves = min(reserves, 24)
    flights: Bitboard = ring & ~position.sides[side] & ~attacked
    if pressure and not has_several(flights):
        pressure += 2 if flights else 4
    holes: i32 = count_squares(ring & ~defended & ~position.sides[side])
    return pressure * (6 + pressure + 2 * reserves) // 2 + holes * reserves * 2


@native
def evaluate_shogi(position: pointer[ShogiPosition], maps: pointer[AttackMaps]) -> i32:
    """Return the score for the side to move."""
    attacked: pointer[Bitboard] = maps.attacked
    score: i32 = placement_score(position)
    score += activity_score(position, maps, 0) - activity_score(position, maps, 1)
    score += king_danger(position, 1, attacked[1], attacked[0]) - king_danger(position, 0, attacked[0], attacked[1])
    return (-score if position.side else score) + 25
