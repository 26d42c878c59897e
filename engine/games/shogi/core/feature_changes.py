"""The incremental features that one position has and another lacks, by which an accumulator is brought up to date."""

from cython import bint, int as i32, pointer, void

from henka.engine.core.constants import KIND_MASK, SQUARES
from henka.engine.core.native import Bitboard, Key, differing_bytes, lowest_bit, lowest_square, native_inline
from henka.engine.core.nnue.inputs import FeatureList, add_feature
from henka.engine.core.rules.encoding import Tally, count_of, one_of

from .features import VIEWPOINTS, Viewpoint, add_piece_features, hand_feature, pile_feature
from .packing import PackedPosition
from .position import BASE_KINDS, ShogiPosition


@native_inline
def is_reset_between(before: pointer[ShogiPosition], after: pointer[ShogiPosition]) -> bint:
    """Tell whether a reset has changed a piece that did not move. Any such reset returns a tile to its pile."""
    return after.piles[0] > before.piles[0] or after.piles[1] > before.piles[1]


@native_inline
def can_follow_shogi_move(before: pointer[ShogiPosition], after: pointer[ShogiPosition], side: i32) -> bint:
    """Every feature of a side's accumulator hangs on its king, and a reset changes too many."""
    return before.kings[side] == after.kings[side] and not is_reset_between(before, after)


@native_inline
def list_shogi_move_changes(
    added: pointer[FeatureList],
    removed: pointer[FeatureList],
    before: pointer[ShogiPosition],
    after: pointer[ShogiPosition],
    side: i32,
) -> void:
    mover: i32 = before.side
    landed: Bitboard = after.sides[mover] & ~before.sides[mover]
    vacated: Bitboard = before.sides[mover] & ~after.sides[mover]
    if not landed:
        return
    viewpoint: pointer[Viewpoint] = VIEWPOINTS[side] + after.kings[side]
    destination: i32 = lowest_square(landed)
    kind: i32 = after.board[destination] & KIND_MASK
    add_piece_features(added, side, viewpoint, after.board[destination], destination)
    if not vacated:
        add_feature(removed, hand_feature(mover ^ side, kind, count_of(after.hands[mover], kind)))
        return
    origin: i32 = lowest_square(vacated)
    add_piece_features(removed, side, viewpoint, before.board[origin], origin)
    victim: i32 = before.board[destination]
    if victim:
        add_piece_features(removed, side, viewpoint, victim, destination)
        won: i32 = BASE_KINDS[victim]
        add_feature(added, hand_feature(mover ^ side, won, count_of(before.hands[mover], won)))
    if after.piles[mover] != before.piles[mover]:
        add_feature(removed, pile_feature(mover ^ side, kind, count_of(after.piles[mover], kind)))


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
def list_shogi_differences(
    added: pointer[FeatureList],
    removed: pointer[FeatureList],
    old: pointer[PackedPosition],
    position: pointer[ShogiPosition],
    side: i32,
) -> void:
    viewpoint: pointer[Viewpoint] = VIEWPOINTS[side] + position.kings[side]
    first: i32
    for first in range(2):
        # The second stretch overlaps the first, so as to end with the board.
        offset: i32 = first * (SQUARES - 64)
        squares: Key = differing_bytes(old.board + offset, position.board + offset) >> first * (128 - SQUARES)
        while squares:
            square: i32 = 64 * first + lowest_bit(squares)
            squares &= squares - 1
            add_piece_features(removed, side, viewpoint, old.board[square], square)
            removed.count -= 2 * (old.board[square] == 0)
            add_piece_features(added, side, viewpoint, position.board[square], square)
            added.count -= 2 * (position.board[square] == 0)
    owner: i32
    for owner in range(2):
        seen: i32 = owner ^ side
        add_tally_changes(added, removed, seen, old.hands[owner], position.hands[owner], False)
        add_tally_changes(added, removed, seen, old.piles[owner], position.piles[owner], True)
