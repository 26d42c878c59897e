"""What the rows of the first layer have in common.

Most rows are rare in a few million positions. So while it learns, a row is its own weights plus those of the groups
that it belongs to, such as "a silver anywhere" or "a gold two steps from the king". The file holds only the sums.
"""

from collections.abc import Hashable, Iterator
from itertools import product

import torch

from henka.engine.core import constants as core

Membership = tuple[int, Hashable, float]  # a row, a group, and how much of the group's weights the row takes


def _like_gold(piece: int) -> int:
    is_gold = core.TOKIN <= piece & core.KIND_MASK < core.HORSE
    return piece & core.SECOND_SIDE | core.GOLD if is_gold else piece


def _piece_groups(piece: int) -> Iterator[Membership]:
    mover = _like_gold(piece)
    for file, rank in product(range(9), repeat=2):
        row = core.SQUARE_ROWS + piece * core.SQUARES + 9 * file + rank
        yield row, ("piece", piece), 1
        yield row, ("rank", mover, rank), 1
        yield row, ("square", mover, min(file, 8 - file), rank), 1
    for files, ranks in product(range(-4, 9), range(-8, 9)):
        row = core.OFFSET_ROWS + piece * core.KING_OFFSETS + 17 * (files + 4) + ranks + 8
        yield row, ("offset", mover, abs(files), ranks), 1
        yield row, ("distance", mover, max(abs(files), abs(ranks))), 1


def _counted_groups(first: int, lists: int, length: int, *, is_one_hot: bool) -> Iterator[Membership]:
    for number, count in product(range(lists), range(length)):
        yield first + number * length + count, (first, number), count / 4 if is_one_hot else 1


def _memberships() -> Iterator[Membership]:
    for piece in range(core.PIECES):
        if piece & core.KIND_MASK:
            yield from _piece_groups(piece)
    yield from _counted_groups(core.HAND_ROWS, 16, core.MOST_IN_HAND, is_one_hot=False)
    yield from _counted_groups(core.PILE_ROWS, 16, core.MOST_IN_PILE, is_one_hot=False)
    yield from _counted_groups(core.BLANK_ROWS, 2, core.MOST_BLANKS, is_one_hot=True)
    yield from _counted_groups(core.COUNT_ROWS, 5, core.MOST_MOVES, is_one_hot=True)
    yield from _counted_groups(core.THREAT_ROWS, 8, 16, is_one_hot=False)
    for ring, squares in product(range(4), range(256)):
        row = core.RING_ROWS + 256 * ring + squares
        yield row, ("ring size", ring, squares.bit_count()), 1
        yield from ((row, ("ring", ring, square), 1) for square in range(8) if squares >> square & 1)


def membership_matrix() -> torch.Tensor:
    """Return a sparse matrix with a row for each of the network's and a column for each group."""
    rows, groups, shares = zip(*_memberships(), strict=True)
    numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    places = torch.tensor([rows, [numbers[group] for group in groups]])
    size = (core.NETWORK_ROWS, len(numbers))
    return torch.sparse_coo_tensor(places, torch.tensor(shares), size, check_invariants=True).coalesce()
