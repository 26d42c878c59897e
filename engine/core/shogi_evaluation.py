"""The hand-written evaluation that shogi and Bario Shogi share: material, placement, mobility and king safety."""

import cython

if not cython.compiled:
    from .bitboard import EMPTY_BOARD_REACH, SQUARE_BITS, advance, has_several, sideways
    from .constants import (
        BISHOP,
        BLANK,
        GOLD,
        KIND_MASK,
        KING,
        KNIGHT,
        LANCE,
        NO_SQUARE,
        PAWN,
        PIECES,
        ROOK,
        SIDE_SHIFT,
        SILVER,
        SQUARES,
    )
    from .encoding import count_of
    from .influence import Influence
    from .intrinsics import Bitboard, Key, count_squares, lowest_bit
    from .shogi_exchange import HAND_VALUES, PIECE_VALUES
    from .shogi_position import ShogiPosition, blanks_of, occupied_squares

# Two squares' GRID numbers differ by an amount that tells how they lie to each other.
GRID = cython.declare(cython.sint[SQUARES + 1])
# For the first player: a piece's worth on a square, and by its offset from each side's king.
# A missing king has a GRID number that selects the empty upper half.
SQUARE_SCORES = cython.declare(cython.short[SQUARES][PIECES])
KING_OFFSET_SCORES = cython.declare(cython.short[2 * 17 * 17][PIECES][2])
SECOND_RINGS = cython.declare(Bitboard[SQUARES + 1])

# By distance from a king, for a gold; and by kind, the share of that in sixteenths.
GUARD_SCORES = cython.declare(cython.sint[9], [0, 62, 44, 14, -10, -28, -42, -52, -60])
GUARD_SHARES = cython.declare(cython.sint[16], [0, 3, 3, 3, 13, 2, 0, 16, 8, 10, 10, 10, 12, 12, 2, 0])
SIEGE_SCORES = cython.declare(cython.sint[9], [0, 100, 104, 52, 12, -8, -18, -24, -28])
SIEGE_SHARES = cython.declare(cython.sint[16], [0, 6, 5, 8, 14, 6, 8, 14, 12, 22, 20, 20, 20, 14, 16, 0])

# By rank from the owner's side, or by file from the edge.
KING_RANK_SCORES = cython.declare(cython.sint[9], [10, 10, -45, -110, -150, -140, -60, 0, 0])
KING_FILE_SCORES = cython.declare(cython.sint[5], [20, 50, 35, 5, -20])
PAWN_RANK_SCORES = cython.declare(cython.sint[9], [-20, -12, 0, 8, 16, 24, 24, 10, 0])
KNIGHT_RANK_SCORES = cython.declare(cython.sint[9], [0, 0, 8, 0, -4, -10, -30, 0, 0])
SILVER_RANK_SCORES = cython.declare(cython.sint[9], [-14, 4, 18, 24, 22, 14, 8, 0, -20])

# How much a kind in hand adds to an attack on the king.
ATTACK_RESERVES = cython.declare(cython.sint[9], [0, 1, 2, 3, 5, 4, 6, 6, 4])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def square_score(kind: cython.int, file: cython.int, rank: cython.int) -> cython.int:
    from_edge: cython.int = min(file, 8 - file)
    score: cython.int = PIECE_VALUES[kind]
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


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prepare_piece_scores(piece: cython.int) -> cython.void:
    side: cython.int = piece >> SIDE_SHIFT
    kind: cython.int = piece & KIND_MASK
    sign: cython.int = 1 - 2 * side
    index: cython.int
    for index in range(SQUARES):
        SQUARE_SCORES[piece][index] = sign * square_score(kind, index // 9, index % 9 if side else 8 - index % 9)
    for index in range(17 * 17):
        ahead: cython.int = sign * (8 - index % 17)
        distance: cython.int = max(abs(index // 17 - 8), abs(ahead))
        guard: cython.int = GUARD_SCORES[distance] + (12 if distance <= 2 and ahead > 0 else 0)
        siege: cython.int = SIEGE_SCORES[distance] - (30 if distance <= 3 and ahead > 0 else 0)
        KING_OFFSET_SCORES[side][piece][index] = sign * (guard * GUARD_SHARES[kind] // 16)
        KING_OFFSET_SCORES[side ^ 1][piece][index] = sign * (siege * SIEGE_SHARES[kind] // 16)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prepare_shogi_evaluation() -> cython.void:
    index: cython.int
    for index in range(PIECES):
        prepare_piece_scores(index)
    GRID[NO_SQUARE] = -145
    for index in range(SQUARES):
        GRID[index] = 17 * (index // 9) + index % 9
        ring: Bitboard = EMPTY_BOARD_REACH[KING][index]
        columns: Bitboard = ring | advance(0, ring) | advance(1, ring)
        SECOND_RINGS[index] = (columns | sideways(columns)) & ~ring & ~SQUARE_BITS[index]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def placement_score(position: cython.pointer[ShogiPosition]) -> cython.int:
    first: cython.int = 144 - GRID[position.kings[0]]
    second: cython.int = 144 - GRID[position.kings[1]]
    score: cython.int = 0
    half: cython.int
    for half in range(0, 128, 64):
        squares: Key = cython.cast(Key, occupied_squares(position) >> half)
        while squares:
            square: cython.int = half + lowest_bit(squares)
            squares &= squares - 1
            piece: cython.int = position.board[square]
            score += SQUARE_SCORES[piece][square]
            score += KING_OFFSET_SCORES[0][piece][first + GRID[square]]
            score += KING_OFFSET_SCORES[1][piece][second + GRID[square]]
    return score


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mobility(
    position: cython.pointer[ShogiPosition], side: cython.int, kind: cython.int, moves: cython.int
) -> cython.int:
    return moves // 2 if position.sets[kind] & blanks_of(position, side) else moves


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def activity_score(
    position: cython.pointer[ShogiPosition], side: cython.int, moves: cython.pointer[cython.sint]
) -> cython.int:
    """Score a side's hand and mobility."""
    score: cython.int = 2 * mobility(position, side, LANCE, moves[0])
    score += 6 * mobility(position, side, BISHOP, moves[1]) + 6 * mobility(position, side, ROOK, moves[2])
    kind: cython.int
    for kind in range(PAWN, BLANK + 1):
        score += HAND_VALUES[kind] * count_of(position.hands[side], kind)
    pawns: cython.int = count_of(position.hands[side], PAWN)
    return score + (25 if pawns else 0) - 30 * max(0, pawns - 4)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def king_danger(
    position: cython.pointer[ShogiPosition], side: cython.int, defended: Bitboard, attacked: Bitboard
) -> cython.int:
    king: cython.int = position.kings[side]
    ring: Bitboard = EMPTY_BOARD_REACH[KING][king]
    pressure: cython.int = 2 * count_squares(ring & attacked) + 3 * count_squares(ring & attacked & ~defended)
    pressure += count_squares(SECOND_RINGS[king] & attacked)
    reserves: cython.int = 0
    kind: cython.int
    for kind in range(PAWN, BLANK + 1):
        reserves += ATTACK_RESERVES[kind] * min(2, count_of(position.hands[side ^ 1], kind))
    reserves = min(reserves, 24)
    flights: Bitboard = ring & ~position.sides[side] & ~attacked
    if pressure and not has_several(flights):
        pressure += 2 if flights else 4
    holes: cython.int = count_squares(ring & ~defended & ~position.sides[side])
    return pressure * (6 + pressure + 2 * reserves) // 2 + holes * reserves * 2


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def evaluate_shogi(position: cython.pointer[ShogiPosition], influence: cython.pointer[Influence]) -> cython.int:
    """Return the score for the side to move."""
    attacked: cython.pointer[Bitboard] = influence.attacked
    score: cython.int = placement_score(position)
    score += activity_score(position, 0, influence.moves[0]) - activity_score(position, 1, influence.moves[1])
    score += king_danger(position, 1, attacked[1], attacked[0]) - king_danger(position, 0, attacked[0], attacked[1])
    return (-score if position.side else score) + 25
