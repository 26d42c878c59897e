"""How one side sees a position, and which of a network's incremental features it has.

A side sees the board with its own camp below and its own king on the right half, since the rules are the same in a
mirror. Pieces and tallies are numbered with its own first.
"""

from cython import bint, cast, declare, int as i32, pointer, struct, uchar as u8, uint as u32, void

from henka.engine.core.constants import NO_SQUARE, SIDE_SHIFT, SQUARES
from henka.engine.core.native import Bitboard, Key, lowest_bit, native, native_inline, word_at
from henka.engine.core.nnue.constants import BIAS_FEATURE, OUTPUT_BUCKETS
from henka.engine.core.nnue.inputs import FeatureList, add_feature
from henka.engine.core.rules.encoding import Tally, count_of, one_of

from .bitboard import EMPTY_BOARD_REACH
from .constants import (
    HAND_FEATURES,
    KING,
    KING_OFFSETS,
    MOST_IN_HAND,
    MOST_IN_PILE,
    OFFSET_FEATURES,
    PILE_FEATURES,
    SQUARE_FEATURES,
)
from .evaluation import GRID
from .position import ShogiPosition, occupied_squares

# A view is 2 if the ranks are turned over, plus 1 if the files are. `origin` is where the offsets' features count from.
Viewpoint = struct(view=i32, origin=i32)
VIEWPOINTS = declare(Viewpoint[SQUARES + 1][2])
SEEN_SQUARES = declare(u8[SQUARES][4])
SEEN_GRID = declare(u8[SQUARES][4])
# By view and by a block of three files by three ranks: its outer eight squares as they are seen.
SEEN_RINGS = declare(u8[512][4])
# By king: the word of a set that holds its neighbours, their bits in it, and the factor that makes those a block.
RingWindow = struct(byte=i32, mask=u32, gather=Key)
RING_WINDOWS = declare(RingWindow[SQUARES + 1])


@native
def prepare_view(view: i32) -> void:
    square: i32
    for square in range(SQUARES):
        file: i32 = 8 - square // 9 if view & 1 else square // 9
        SEEN_SQUARES[view][square] = 9 * file + (8 - square % 9 if view & 2 else square % 9)
        SEEN_GRID[view][square] = GRID[SEEN_SQUARES[view][square]]
    block: i32
    for square in range(9):
        seen: i32 = 3 * (2 - square // 3 if view & 1 else square // 3)
        seen += 2 - square % 3 if view & 2 else square % 3
        for block in range(512):
            if square != 4 and block >> square & 1:
                SEEN_RINGS[view][block] |= 1 << (seen - (seen > 4))


@native
def prepare_features() -> void:
    index: i32
    for index in range(4):
        prepare_view(index)
    for index in range(SQUARES):
        byte: i32 = max(0, index - 10) // 8
        RING_WINDOWS[index].byte = byte
        RING_WINDOWS[index].mask = word_at(EMPTY_BOARD_REACH[KING] + index, byte)
        RING_WINDOWS[index].gather = cast(Key, 1 + (1 << 6) + (1 << 12)) << 30 - index + 8 * byte
    side: i32
    for side in range(2):
        for index in range(SQUARES + 1):
            # A missing king is taken to be at home.
            king: i32 = 44 - 8 * side if index == NO_SQUARE else index
            view: i32 = 2 * side + (king // 9 > 4 or (king // 9 == 4 and side == 1))
            VIEWPOINTS[side][index].view = view
            VIEWPOINTS[side][index].origin = OFFSET_FEATURES + 4 * 17 + 8 - SEEN_GRID[view][king]


@native_inline
def add_piece_features(
    features: pointer[FeatureList],
    side: i32,
    viewpoint: pointer[Viewpoint],
    piece: i32,
    square: i32,
) -> void:
    """A piece has a feature for its square, and one for where it stands from the king."""
    piece ^= side << SIDE_SHIFT
    add_feature(features, SQUARE_FEATURES + piece * SQUARES + SEEN_SQUARES[viewpoint.view][square])
    add_feature(features, viewpoint.origin + piece * KING_OFFSETS + SEEN_GRID[viewpoint.view][square])


@native_inline
def hand_feature(owner: i32, kind: i32, others: i32) -> i32:
    """The nth piece of a kind has a feature of its own. `owner` is 0 for the side that looks."""
    return HAND_FEATURES + (8 * owner + kind - 1) * MOST_IN_HAND + min(others, MOST_IN_HAND - 1)


@native_inline
def pile_feature(owner: i32, kind: i32, others: i32) -> i32:
    return PILE_FEATURES + (8 * owner + kind - 1) * MOST_IN_PILE + min(others, MOST_IN_PILE - 1)


@native_inline
def add_tally_features(features: pointer[FeatureList], owner: i32, tally: Tally, is_pile: bint) -> void:
    while tally:
        kind: i32 = lowest_bit(tally) // 8 + 1
        tally -= one_of(kind)
        others: i32 = count_of(tally, kind)
        add_feature(features, pile_feature(owner, kind, others) if is_pile else hand_feature(owner, kind, others))


@native
def list_shogi_features(features: pointer[FeatureList], position: pointer[ShogiPosition], side: i32) -> void:
    """List the features that an accumulator holds: a move changes only a few of them."""
    viewpoint: pointer[Viewpoint] = VIEWPOINTS[side] + position.kings[side]
    add_feature(features, BIAS_FEATURE)
    half: i32
    for half in range(0, 128, 64):
        squares: Key = cast(Key, occupied_squares(position) >> half)
        while squares:
            square: i32 = half + lowest_bit(squares)
            squares &= squares - 1
            add_piece_features(features, side, viewpoint, position.board[square], square)
    owner: i32
    for owner in range(2):
        add_tally_features(features, owner ^ side, position.hands[owner], False)
        add_tally_features(features, owner ^ side, position.piles[owner], True)


@native_inline
def shogi_output_bucket(position: pointer[ShogiPosition]) -> i32:
    """The more pieces but pawns are in hand, the sharper the game. The product sums a tally's bytes."""
    held: Tally = (position.hands[0] + position.hands[1] >> 8) * cast(Tally, 0x0101010101010101) >> 56
    return min(cast(i32, held), OUTPUT_BUCKETS - 1)


@native_inline
def ring_bits(squares: pointer[Bitboard], king: i32, view: i32) -> i32:
    """Return which of a king's neighbours are among `squares`, as eight bits."""
    window: pointer[RingWindow] = RING_WINDOWS + king
    return SEEN_RINGS[view][(word_at(squares, window.byte) & window.mask) * window.gather >> 32 & 511]
