"""The features that any move may change: the king's safety, mobility, threats and the way to a reset.

Each tells what may happen to the side that looks. Few games go into a network, so these spell out the tactics that
it would otherwise need very many to learn.
"""

from cython import address, declare, int as i32, pointer, struct, void

from henka.engine.core.constants import KIND_MASK, NO_SQUARE
from henka.engine.core.native import Bitboard, count_squares, lowest_square, native_inline
from henka.engine.core.nnue.inputs import FeatureList, add_feature
from henka.engine.core.rules.encoding import count_of, kinds_in, piece_of

from .attack_maps import AttackMaps, count_moves
from .bitboard import (
    EMPTY_BOARD_REACH,
    SQUARE_BITS,
    ZONES,
    advance,
    bishop_attacks,
    files_without,
    rook_attacks,
    sideways,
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
from .scene import majors_of, surroundings

# What the features of one side share. Kings count among the attackers and the defenders.
AttackInfo = struct(
    attacked=Bitboard,
    defended=Bitboard,
    landings=Bitboard,  # where the enemy can drop a piece and not lose it
    diagonals=Bitboard,  # from which a bishop gives check
    lines=Bitboard,  # from which a rook does
    droppable=i32,  # the kinds as which the enemy's pieces in hand would attack, as `kinds_in` gives them
    to_move=i32,
)


@native_inline
def find_attack_info(
    info: pointer[AttackInfo], position: pointer[ShogiPosition], maps: pointer[AttackMaps], side: i32
) -> void:
    king: i32 = position.kings[side]
    ring: Bitboard = EMPTY_BOARD_REACH[KING][king]
    occupied: Bitboard = occupied_squares(position)
    info.attacked = maps.attacked[side ^ 1] | EMPTY_BOARD_REACH[KING][position.kings[side ^ 1]]
    info.defended = maps.attacked[side] | ring
    info.landings = ~occupied & ~maps.attacked[side] & (info.attacked | ~ring)
    info.diagonals = bishop_attacks(king, occupied) if king != NO_SQUARE else 0
    info.lines = rook_attacks(king, occupied) if king != NO_SQUARE else 0
    has_blank: i32 = count_of(position.hands[side ^ 1], BLANK)
    info.droppable = kinds_in(position.hands[side ^ 1] | (position.piles[side ^ 1] if has_blank else 0))
    info.to_move = position.side == side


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
    besieged: i32 = ring_bits(info.attacked, king, view)
    unguarded: i32 = ring_bits(~maps.attacked[side], king, view)
    passable: i32 = ring_bits(~position.sides[side], king, view)
    add_feature(features, RING_FEATURES + besieged)
    add_feature(features, RING_FEATURES + 256 + (besieged & unguarded))
    add_feature(features, RING_FEATURES + 512 + (passable & ~besieged))
    add_feature(features, RING_FEATURES + 768 + (passable & unguarded))
    add_feature(features, SIEGE_FEATURES + ring_bits(maps.twice[side ^ 1], king, view))
    add_feature(features, SIEGE_FEATURES + 256 + ring_bits(maps.twice[side], king, view))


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
    approaches: Bitboard = SECOND_RINGS[position.kings[side]] & info.attacked
    holes: Bitboard = ZONES[side ^ 1] & ~info.defended & ~position.sides[side]
    add_feature(features, COUNT_FEATURES + 3 * MOST_MOVES + count_squares(approaches))
    add_feature(features, COUNT_FEATURES + 4 * MOST_MOVES + count_squares(holes))
    if position.is_bario:
        for index in range(2):
            blanks: i32 = count_squares(blanks_of(position, side ^ index))
            add_feature(features, BLANK_FEATURES + index * MOST_BLANKS + min(blanks, MOST_BLANKS - 1))


@native_inline
def add_check_features(
    features: pointer[FeatureList],
    position: pointer[ShogiPosition],
    maps: pointer[AttackMaps],
    info: pointer[AttackInfo],
    side: i32,
) -> i32:
    """Add the safe checks that the enemy has, and those that it would have with any hand. Return the kinds that do."""
    enemy: i32 = side ^ 1
    king: i32 = position.kings[side]
    landings: Bitboard = info.landings
    kinds: i32 = (landings & info.lines & EMPTY_BOARD_REACH[piece_of(side, LANCE)][king] != 0) << LANCE
    kinds |= (landings & EMPTY_BOARD_REACH[piece_of(side, KNIGHT)][king] != 0) << KNIGHT
    kinds |= (landings & EMPTY_BOARD_REACH[piece_of(side, SILVER)][king] != 0) << SILVER
    kinds |= (landings & info.diagonals != 0) << BISHOP
    kinds |= (landings & info.lines != 0) << ROOK
    kinds |= (landings & EMPTY_BOARD_REACH[piece_of(side, GOLD)][king] != 0) << GOLD
    safe: Bitboard = (
        ~position.sides[enemy] & ~maps.attacked[side] & (maps.twice[enemy] | ~EMPTY_BOARD_REACH[KING][king])
    )
    for_bishops: Bitboard = safe & maps.reach[1][enemy]
    for_rooks: Bitboard = safe & maps.reach[2][enemy]
    promotions: i32 = (for_bishops & ZONES[enemy] != 0) + 2 * (for_rooks & ZONES[enemy] != 0)
    add_feature(features, WEAKNESS_FEATURES + kinds + promotions)
    kinds &= info.droppable
    on_board: i32 = (for_bishops & info.diagonals != 0) + 2 * (for_rooks & info.lines != 0)
    add_feature(features, CHECK_FEATURES + 256 * info.to_move + kinds + on_board)
    return kinds


@native_inline
def pawn_tactics(position: pointer[ShogiPosition], info: pointer[AttackInfo], side: i32, pieces: Bitboard) -> i32:
    """Return three bits: whether an enemy pawn can attack one of `pieces`, do so safely, and promote unopposed."""
    enemy: i32 = side ^ 1
    pawns: Bitboard = position.sets[PAWN] & position.sides[enemy]
    pushes: Bitboard = advance(enemy, pawns)
    drops: Bitboard = files_without(pawns) if info.droppable >> PAWN & 1 else 0
    posts: Bitboard = (pushes | drops) & advance(side, pieces) & ~occupied_squares(position)
    tactics: i32 = (posts != 0) + 2 * (posts & (info.attacked | ~info.defended) != 0)
    return tactics + 4 * (pushes & ZONES[enemy] & ~info.defended & ~position.sides[enemy] != 0)


@native_inline
def add_fork_feature(
    features: pointer[FeatureList],
    position: pointer[ShogiPosition],
    info: pointer[AttackInfo],
    side: i32,
    checking_kinds: i32,
) -> void:
    king: Bitboard = SQUARE_BITS[position.kings[side]]
    pieces: Bitboard = position.sides[side] & ~position.sets[PAWN] & ~position.sets[KINGS_AND_TOKINS]
    majors: Bitboard = pieces & majors_of(position)
    prey: Bitboard = pieces & ~info.defended | majors
    pieces |= king
    landings: Bitboard = info.landings
    forks: i32 = pawn_tactics(position, info, side, pieces)
    row: Bitboard = advance(side, advance(side, pieces))
    forks |= (info.droppable >> KNIGHT & (row << 9 & row >> 9 & landings != 0)) << 3
    if info.droppable & (1 << SILVER | 1 << GOLD):
        row = advance(side ^ 1, pieces)
        forks |= (info.droppable >> SILVER & (row << 9 & row >> 9 & landings != 0)) << 4
        row = advance(side, majors)
        forks |= ((row | sideways(row)) & landings != 0) << 5
    occupied: Bitboard = occupied_squares(position)
    if checking_kinds >> BISHOP & 1:
        forks |= (slider_attack_map(BISHOP, side, landings & info.diagonals, occupied) & prey != 0) << 6
    if checking_kinds >> ROOK & 1:
        forks |= (slider_attack_map(ROOK, side, landings & info.lines, occupied) & prey != 0) << 7
    add_feature(features, FORK_FEATURES + 256 * info.to_move + forks)


@native_inline
def add_threat_features(
    features: pointer[FeatureList],
    position: pointer[ShogiPosition],
    maps: pointer[AttackMaps],
    info: pointer[AttackInfo],
    side: i32,
) -> void:
    enemy: i32 = side ^ 1
    king: i32 = position.kings[side]
    pieces: Bitboard = position.sides[side] & ~SQUARE_BITS[king]
    before_pawns: Bitboard = advance(enemy, position.sets[PAWN] & position.sides[enemy])
    before_minors: Bitboard = maps.steps[enemy] | maps.reach[0][enemy]
    outnumbered: Bitboard = maps.twice[enemy] & ~(
        maps.twice[side] | maps.attacked[side] & EMPTY_BOARD_REACH[KING][king]
    )
    victims: Bitboard = pieces & info.attacked
    while victims:
        square: i32 = lowest_square(victims)
        victims &= victims - 1
        bit: Bitboard = SQUARE_BITS[square]
        kind: i32 = position.board[square] & KIND_MASK
        plight: i32 = 4 * info.to_move + 2 * (bit & before_pawns != 0) + (bit & info.defended != 0)
        add_feature(features, THREAT_FEATURES + 16 * plight + kind)
        plight = 8 * info.to_move + 4 * (bit & before_minors != 0) + 2 * (bit & outnumbered != 0)
        add_feature(features, PRESSURE_FEATURES + 16 * (plight + (bit & surroundings(king) != 0)) + kind)
    victims = pieces & ~info.defended & ~position.sets[PAWN]
    while victims:
        add_feature(features, LOOSE_FEATURES + (position.board[lowest_square(victims)] & KIND_MASK))
        victims &= victims - 1


@native_inline
def list_shogi_per_node_features(
    features: pointer[FeatureList], position: pointer[ShogiPosition], maps: pointer[AttackMaps], side: i32
) -> void:
    info = declare(AttackInfo)
    find_attack_info(address(info), position, maps, side)
    add_ring_features(features, position, maps, address(info), side)
    add_count_features(features, position, maps, address(info), side)
    checking_kinds: i32 = add_check_features(features, position, maps, address(info), side)
    add_fork_feature(features, position, address(info), side, checking_kinds)
    add_threat_features(features, position, maps, address(info), side)
