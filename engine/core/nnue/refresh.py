"""Rebuilds an accumulator after a king's move or a reset, from the last one that had the king on the same square."""

from cython import address, bint, declare, int as i32, pointer, short as i16, sizeof, struct, uchar as u8, void

from henka.engine.core.constants import SQUARES
from henka.engine.core.native import Key, differing_bytes, lowest_bit, memcpy, native, native_inline
from henka.engine.core.rules.encoding import Tally, count_of, one_of
from henka.engine.games.shogi.core.position import ShogiPosition

from .constants import MAX_WIDTH
from .features import VIEWPOINTS, FeatureList, Viewpoint, add_feature, add_piece_features, hand_feature, pile_feature
from .network import Weights, add_change, refresh_accumulator

CachedAccumulator = struct(values=i16[MAX_WIDTH], hands=Tally[2], piles=Tally[2], board=u8[96])
# By side and by its king's square.
RefreshCache = struct(entries=CachedAccumulator[SQUARES + 1][2], is_filled=u8[SQUARES + 1][2])


@native_inline
def add_tally_changes(
    added: pointer[FeatureList], removed: pointer[FeatureList], owner: i32, old: Tally, new: Tally, is_pile: bint
) -> void:
    while old != new:
        kind: i32 = lowest_bit(old ^ new) // 8 + 1
        has_grown: bint = count_of(new, kind) > count_of(old, kind)
        others: i32 = count_of(old, kind) - (not has_grown)
        old = old + one_of(kind) if has_grown else old - one_of(kind)
        feature: i32 = pile_feature(owner, kind, others) if is_pile else hand_feature(owner, kind, others)
        add_feature(added if has_grown else removed, feature)


@native_inline
def follow_changes(
    weights: pointer[Weights], entry: pointer[CachedAccumulator], position: pointer[ShogiPosition], side: i32
) -> void:
    added = declare(FeatureList)
    removed = declare(FeatureList)
    added.count = 0
    removed.count = 0
    viewpoint: pointer[Viewpoint] = VIEWPOINTS[side] + position.kings[side]
    first: i32
    for first in range(2):
        # The second stretch overlaps the first, so as to end with the board.
        offset: i32 = first * (SQUARES - 64)
        squares: Key = differing_bytes(entry.board + offset, position.board + offset) >> first * (128 - SQUARES)
        while squares:
            square: i32 = 64 * first + lowest_bit(squares)
            squares &= squares - 1
            add_piece_features(address(removed), side, viewpoint, entry.board[square], square)
            removed.count -= 2 * (entry.board[square] == 0)
            add_piece_features(address(added), side, viewpoint, position.board[square], square)
            added.count -= 2 * (position.board[square] == 0)
    owner: i32
    for owner in range(2):
        seen: i32 = owner ^ side
        add_tally_changes(address(added), address(removed), seen, entry.hands[owner], position.hands[owner], False)
        add_tally_changes(address(added), address(removed), seen, entry.piles[owner], position.piles[owner], True)
    add_change(weights, entry.values, entry.values, address(added), address(removed))


@native
def refresh_from_cache(
    weights: pointer[Weights],
    cache: pointer[RefreshCache],
    values: pointer[i16],
    position: pointer[ShogiPosition],
    side: i32,
) -> void:
    king: i32 = position.kings[side]
    entry: pointer[CachedAccumulator] = cache.entries[side] + king
    if cache.is_filled[side][king]:
        follow_changes(weights, entry, position, side)
    else:
        refresh_accumulator(weights, entry.values, position, side)
        cache.is_filled[side][king] = True
    memcpy(entry.hands, position.hands, sizeof(entry.hands))
    memcpy(entry.piles, position.piles, sizeof(entry.piles))
    memcpy(entry.board, position.board, SQUARES)
    memcpy(values, entry.values, weights.width * sizeof(i16))
