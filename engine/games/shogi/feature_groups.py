"""What the features of the first layer have in common.

Most features are rare in a few million positions. So while it learns, a feature has its own weights plus those of its
groups, such as "a silver anywhere" or "a gold two steps from the king". The file holds only the sums.
"""

from collections.abc import Hashable, Iterator
from itertools import product

from ...core.constants import KIND_MASK, PIECES, SECOND_SIDE, SQUARES
from .core.constants import (
    BLANK_FEATURES,
    CHECK_FEATURES,
    COUNT_FEATURES,
    FORK_FEATURES,
    GOLD,
    HAND_FEATURES,
    HORSE,
    KING_OFFSETS,
    LOOSE_FEATURES,
    MOST_BLANKS,
    MOST_IN_HAND,
    MOST_IN_PILE,
    MOST_MOVES,
    OFFSET_FEATURES,
    PILE_FEATURES,
    PRESSURE_FEATURES,
    RING_FEATURES,
    SIEGE_FEATURES,
    SQUARE_FEATURES,
    THREAT_FEATURES,
    TOKIN,
    WEAKNESS_FEATURES,
)

Membership = tuple[int, Hashable, float]  # a feature, a group, and its share of the group's weights


def _like_gold(piece: int) -> int:
    is_gold = TOKIN <= piece & KIND_MASK < HORSE
    return piece & SECOND_SIDE | GOLD if is_gold else piece


def _piece_groups(piece: int) -> Iterator[Membership]:
    mover = _like_gold(piece)
    for file, rank in product(range(9), repeat=2):
        feature = SQUARE_FEATURES + piece * SQUARES + 9 * file + rank
        yield feature, ("piece", piece), 1
        yield feature, ("rank", mover, rank), 1
        yield feature, ("square", mover, min(file, 8 - file), rank), 1
    for files, ranks in product(range(-4, 9), range(-8, 9)):
        feature = OFFSET_FEATURES + piece * KING_OFFSETS + 17 * (files + 4) + ranks + 8
        yield feature, ("offset", mover, abs(files), ranks), 1
        yield feature, ("distance", mover, max(abs(files), abs(ranks))), 1


def _counted_groups(first: int, lists: int, length: int, *, is_one_hot: bool) -> Iterator[Membership]:
    for number, count in product(range(lists), range(length)):
        yield first + number * length + count, (first, number), count / 4 if is_one_hot else 1


def _pattern_groups(first: int, lists: int) -> Iterator[Membership]:
    for number, bits in product(range(lists), range(256)):
        feature = first + 256 * number + bits
        yield feature, (first, number, "size", bits.bit_count()), 1
        yield from ((feature, (first, number, "bit", bit), 1) for bit in range(8) if bits >> bit & 1)


def memberships() -> Iterator[Membership]:
    for piece in range(PIECES):
        if piece & KIND_MASK:
            yield from _piece_groups(piece)
    yield from _counted_groups(HAND_FEATURES, 16, MOST_IN_HAND, is_one_hot=False)
    yield from _counted_groups(PILE_FEATURES, 16, MOST_IN_PILE, is_one_hot=False)
    yield from _counted_groups(BLANK_FEATURES, 2, MOST_BLANKS, is_one_hot=True)
    yield from _counted_groups(COUNT_FEATURES, 5, MOST_MOVES, is_one_hot=True)
    yield from _counted_groups(THREAT_FEATURES, 8, 16, is_one_hot=False)
    yield from _pattern_groups(RING_FEATURES, 4)
    # A checkpoint numbers the groups in this order, so new ones come last.
    yield from _counted_groups(PRESSURE_FEATURES, 16, 16, is_one_hot=False)
    yield from _counted_groups(LOOSE_FEATURES, 1, 16, is_one_hot=False)
    for kind in range(16):
        yield LOOSE_FEATURES + kind, ("loose", _like_gold(kind)), 1
        for plight in range(16):
            yield PRESSURE_FEATURES + 16 * plight + kind, ("pressed", _like_gold(kind), plight >> 2), 1
    yield from _pattern_groups(SIEGE_FEATURES, 2)
    yield from _pattern_groups(WEAKNESS_FEATURES, 1)
    yield from _pattern_groups(CHECK_FEATURES, 2)
    yield from _pattern_groups(FORK_FEATURES, 2)
