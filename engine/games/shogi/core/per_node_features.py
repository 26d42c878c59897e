"""The features that any move may change: the king's safety, mobility, threats and the way to a reset.

Each tells what may happen to the side that looks. Few games go into a network, so these spell out the tactics that
it would otherwise need very many to learn.
"""

from cython import address, declare, int as i32, pointer, struct, void

from henka.engine.core.constants import KIND_MASK, NO_SQUARE
from henka.engine.core.native import (
    Bitboard,
    TwoSets,
    count_squares,
    join_sets,
    load_sets,
    lowest_square,
    mark_any,
    marks_of,
    native,
    native_inline,
    pair_sets,
    shift_both,
    store_sets,
    swap_sets,
)
from henka.engine.core.nnue.inputs import FeatureList, add_feature
from henka.engine.core.rules.encoding import count_of, kinds_in, piece_of

from .attack_maps import AttackMaps, advance_both, at_both_kings, count_moves, for_both
from .bitboard import (
    EMPTY_BOARD_REACH,
    LANDINGS,
    SQUARE_BITS,
    ZONES,
    bishop_attacks,
    files_without,
    has_square,
    rook_attacks,
    slider_attack_map,
)
from .constants import (
    BISHOP,
    BLANK,
    BLANK_FEATURES,
    CHECK_FEATURES,
    COUNT_FEATURES,
    FORK_FEATURES,
    GOLD,
    KING,
    KINGS_AND_TOKINS,
    KNIGHT,
    LANCE,
    LOOSE_FEATURES,
    MOST_BLANKS,
    MOST_MOVES,
    PAWN,
    PRESSURE_FEATURES,
    RING_FEATURES,
    ROOK,
    SIEGE_FEATURES,
    SILVER,
    THREAT_FEATURES,
    WEAKNESS_FEATURES,
)
from .evaluation import SECOND_RINGS
from .features import VIEWPOINTS, ring_bits
from .position import ShogiPosition, blanks_of, occupied_squares

# Each member is by the side that looks, and both are worked out at once. Kings count among attackers and defenders.
AttackInfo = struct(
    defended=Bitboard[2],
    landings=Bitboard[2],  # where the enemy can drop a piece and not lose it
    diagonals=Bitboard[2],  # from which a bishop gives check
    lines=Bitboard[2],  # from which a rook does
    before_pawns=Bitboard[2],
    before_minors=Bitboard[2],
    outnumbered=Bitboard[2],
    near_king=Bitboard[2],
    approaches=Bitboard[2],  # attacked, two steps from the king
    holes=Bitboard[2],
    victims=Bitboard[2],
    loose=Bitboard[2],
    prey=Bitboard[2],  # what a check should not also attack
    check_marks=Bitboard[2],
    fork_marks=Bitboard[2],
    droppable=i32[2],  # the kinds as which the enemy's pieces in hand would attack, as `kinds_in` gives them
)


@native_inline
def reach_from_kings(position: pointer[ShogiPosition], kind: i32) -> TwoSets:
    first: pointer[Bitboard] = EMPTY_BOARD_REACH[piece_of(0, kind)] + position.kings[0]
    return join_sets(first, EMPTY_BOARD_REACH[piece_of(1, kind)] + position.kings[1])


@native_inline
def sliding_from_king(position: pointer[ShogiPosition], kind: i32, side: i32) -> Bitboard:
    king: i32 = position.kings[side]
    if king == NO_SQUARE:
        return 0
    occupied: Bitboard = occupied_squares(position)
    return bishop_attacks(king, occupied) if kind == BISHOP else rook_attacks(king, occupied)


@native_inline
def mark_checks(
    info: pointer[AttackInfo], position: pointer[ShogiPosition], maps: pointer[AttackMaps], landings: TwoSets
) -> void:
    """Mark each kind that could be dropped with a safe check, by its own bit.

    Bits 0 and 1 are a bishop's and a rook's safe way into the camp, and 8 and 9 their safe checks.
    """
    diagonals: TwoSets = pair_sets(sliding_from_king(position, BISHOP, 0), sliding_from_king(position, BISHOP, 1))
    lines: TwoSets = pair_sets(sliding_from_king(position, ROOK, 0), sliding_from_king(position, ROOK, 1))
    store_sets(info.diagonals, diagonals)
    store_sets(info.lines, lines)
    marks: TwoSets = mark_any(landings & lines & reach_from_kings(position, LANCE), LANCE)
    marks |= mark_any(landings & reach_from_kings(position, KNIGHT), KNIGHT)
    marks |= mark_any(landings & reach_from_kings(position, SILVER), SILVER)
    marks |= mark_any(landings & diagonals, BISHOP) | mark_any(landings & lines, ROOK)
    marks |= mark_any(landings & reach_from_kings(position, GOLD), GOLD)
    safe: TwoSets = ~swap_sets(load_sets(position.sides)) & ~load_sets(maps.attacked)
    safe &= swap_sets(load_sets(maps.twice)) | ~reach_from_kings(position, KING)
    for_bishops: TwoSets = safe & swap_sets(load_sets(maps.reach[1]))
    for_rooks: TwoSets = safe & swap_sets(load_sets(maps.reach[2]))
    camps: TwoSets = swap_sets(load_sets(ZONES))
    marks |= mark_any(for_bishops & camps, 0) | mark_any(for_rooks & camps, 1)
    store_sets(info.check_marks, marks | mark_any(for_bishops & diagonals, 8) | mark_any(for_rooks & lines, 9))


@native_inline
def pawn_drop_files(info: pointer[AttackInfo], position: pointer[ShogiPosition], side: i32) -> Bitboard:
    files: Bitboard = files_without(position.sets[PAWN] & position.sides[side ^ 1])
    return files if info.droppable[side] >> PAWN & 1 else 0


@native_inline
def between_two(row: TwoSets) -> TwoSets:
    return shift_both(row, 9) & shift_both(row, -9)


@native_inline
def mark_forks(info: pointer[AttackInfo], position: pointer[ShogiPosition], landings: TwoSets) -> void:
    """Mark whether an enemy pawn can attack a piece, do so safely, and promote unopposed; then the forks by drops."""
    sets: pointer[Bitboard] = position.sets
    own: TwoSets = load_sets(position.sides)
    defended: TwoSets = load_sets(info.defended)
    pieces: TwoSets = own & ~for_both(sets + PAWN) & ~for_both(sets + KINGS_AND_TOKINS)
    majors: TwoSets = pieces & (for_both(sets + BISHOP) | for_both(sets + ROOK)) & ~for_both(sets + BLANK)
    store_sets(info.prey, pieces & ~defended | majors)
    pieces |= at_both_kings(SQUARE_BITS, position)
    ahead: TwoSets = advance_both(pieces, 1)
    pushes: TwoSets = load_sets(info.before_pawns)
    drops: TwoSets = pair_sets(pawn_drop_files(info, position, 0), pawn_drop_files(info, position, 1))
    attacks: TwoSets = (pushes | drops) & ahead & ~(own | swap_sets(own))
    marks: TwoSets = mark_any(attacks, 0) | mark_any(attacks & (swap_sets(defended) | ~defended), 1)
    marks |= mark_any(pushes & swap_sets(load_sets(ZONES)) & ~defended & ~swap_sets(own), 2)
    marks |= mark_any(between_two(advance_both(ahead, 1)) & landings, 3)
    marks |= mark_any(between_two(advance_both(pieces, -1)) & landings, 4)
    row: TwoSets = advance_both(majors, 1)
    store_sets(info.fork_marks, marks | mark_any((row | shift_both(row, 9) | shift_both(row, -9)) & landings, 5))


@native
def find_attack_info(info: pointer[AttackInfo], position: pointer[ShogiPosition], maps: pointer[AttackMaps]) -> void:
    side: i32
    for side in range(2):
        has_blank: i32 = count_of(position.hands[side], BLANK)
        info.droppable[side ^ 1] = kinds_in(position.hands[side] | (position.piles[side] if has_blank else 0))
    own: TwoSets = load_sets(position.sides)
    pawns: TwoSets = for_both(position.sets + PAWN)
    rings: TwoSets = reach_from_kings(position, KING)
    second_rings: TwoSets = at_both_kings(SECOND_RINGS, position)
    guarded: TwoSets = load_sets(maps.attacked)
    twice: TwoSets = load_sets(maps.twice)
    defended: TwoSets = guarded | rings
    attacked: TwoSets = swap_sets(defended)
    pieces: TwoSets = own & ~at_both_kings(SQUARE_BITS, position)
    landings: TwoSets = for_both(LANDINGS + 1) & ~(own | swap_sets(own) | guarded) & (attacked | ~rings)
    store_sets(info.defended, defended)
    store_sets(info.landings, landings)
    store_sets(info.before_pawns, swap_sets(advance_both(own & pawns, 1)))
    store_sets(info.before_minors, swap_sets(load_sets(maps.steps) | load_sets(maps.reach[0])))
    store_sets(info.outnumbered, swap_sets(twice) & ~(twice | guarded & rings))
    store_sets(info.near_king, rings | second_rings)
    store_sets(info.approaches, second_rings & attacked)
    store_sets(info.holes, swap_sets(load_sets(ZONES)) & ~defended & ~own)
    store_sets(info.victims, pieces & attacked)
    store_sets(info.loose, pieces & ~defended & ~pawns)
    mark_checks(info, position, maps, landings)
    mark_forks(info, position, landings)


@native_inline
def add_ring_features(
    features: pointer[FeatureList],
    position: pointer[ShogiPosition],
    maps: pointer[AttackMaps],
    info: pointer[AttackInfo],
    side: i32,
) -> void:
    king: i32 = position.kings[side]
    view: i32 = VIEWPOINTS[side][king].view
    besieged: i32 = ring_bits(info.defended + (side ^ 1), king, view)
    guarded: i32 = ring_bits(maps.attacked + side, king, view)
    passable: i32 = ring_bits(LANDINGS + 1, king, view) & ~ring_bits(position.sides + side, king, view)
    add_feature(features, RING_FEATURES + besieged)
    add_feature(features, RING_FEATURES + 256 + (besieged & ~guarded))
    add_feature(features, RING_FEATURES + 512 + (passable & ~besieged))
    add_feature(features, RING_FEATURES + 768 + (passable & ~guarded))
    add_feature(features, SIEGE_FEATURES + ring_bits(maps.twice + (side ^ 1), king, view))
    add_feature(features, SIEGE_FEATURES + 256 + ring_bits(maps.twice + side, king, view))


@native_inline
def add_count_features(
    features: pointer[FeatureList],
    position: pointer[ShogiPosition],
    maps: pointer[AttackMaps],
    info: pointer[AttackInfo],
    side: i32,
) -> void:
    index: i32
    for index in range(3):
        add_feature(
            features,
            COUNT_FEATURES + index * MOST_MOVES + min(count_moves(position, maps, side, index), MOST_MOVES - 1),
        )
    add_feature(features, COUNT_FEATURES + 3 * MOST_MOVES + count_squares(info.approaches[side]))
    add_feature(features, COUNT_FEATURES + 4 * MOST_MOVES + count_squares(info.holes[side]))
    if position.is_bario:
        for index in range(2):
            blanks: i32 = count_squares(blanks_of(position, side ^ index))
            add_feature(features, BLANK_FEATURES + index * MOST_BLANKS + min(blanks, MOST_BLANKS - 1))


@native
def checks_and_forks(position: pointer[ShogiPosition], kind: i32, checks: Bitboard, prey: Bitboard) -> i32:
    return slider_attack_map(kind, 0, checks, occupied_squares(position)) & prey != 0


@native_inline
def add_check_and_fork_features(
    features: pointer[FeatureList], position: pointer[ShogiPosition], info: pointer[AttackInfo], side: i32
) -> void:
    """Add the safe checks that the enemy would have with any hand, those that it has, and its forks."""
    to_move: i32 = position.side == side
    droppable: i32 = info.droppable[side]
    checks: i32 = marks_of(info.check_marks[side])
    add_feature(features, WEAKNESS_FEATURES + (checks & 255))
    kinds: i32 = checks & droppable & (1 << BLANK) - (1 << LANCE)
    add_feature(features, CHECK_FEATURES + 256 * to_move + kinds + (checks >> 8))
    has_general: i32 = droppable & (1 << SILVER | 1 << GOLD) != 0
    forks: i32 = marks_of(info.fork_marks[side])
    forks &= 7 | (droppable >> KNIGHT & 1) << 3 | (droppable >> SILVER & 1) << 4 | has_general << 5
    if kinds >> BISHOP & 1:
        forks |= checks_and_forks(position, BISHOP, info.landings[side] & info.diagonals[side], info.prey[side]) << 6
    if kinds >> ROOK & 1:
        forks |= checks_and_forks(position, ROOK, info.landings[side] & info.lines[side], info.prey[side]) << 7
    add_feature(features, FORK_FEATURES + 256 * to_move + forks)


@native_inline
def add_threat_features(
    features: pointer[FeatureList], position: pointer[ShogiPosition], info: pointer[AttackInfo], side: i32
) -> void:
    to_move: i32 = position.side == side
    victims: Bitboard = info.victims[side]
    while victims:
        square: i32 = lowest_square(victims)
        victims &= victims - 1
        kind: i32 = position.board[square] & KIND_MASK
        plight: i32 = 4 * to_move + 2 * has_square(info.before_pawns + side, square)
        add_feature(features, THREAT_FEATURES + 16 * (plight + has_square(info.defended + side, square)) + kind)
        plight = 8 * to_move + 4 * has_square(info.before_minors + side, square)
        plight += 2 * has_square(info.outnumbered + side, square) + has_square(info.near_king + side, square)
        add_feature(features, PRESSURE_FEATURES + 16 * plight + kind)
    victims = info.loose[side]
    while victims:
        add_feature(features, LOOSE_FEATURES + (position.board[lowest_square(victims)] & KIND_MASK))
        victims &= victims - 1


@native_inline
def list_shogi_per_node_features(
    lists: pointer[FeatureList], position: pointer[ShogiPosition], maps: pointer[AttackMaps]
) -> void:
    """Fill two lists: the mover's, then the other side's."""
    info = declare(AttackInfo)
    find_attack_info(address(info), position, maps)
    side: i32
    for side in range(2):
        features: pointer[FeatureList] = lists + (side ^ position.side)
        features.count = 0
        add_ring_features(features, position, maps, address(info), side)
        add_count_features(features, position, maps, address(info), side)
        add_check_and_fork_features(features, position, address(info), side)
        add_threat_features(features, position, address(info), side)
