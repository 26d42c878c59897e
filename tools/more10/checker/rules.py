"""The rules of MORE10, apart from repetition. A side with no move has lost, and so has one with no piece.

A position is its ten squares from a1, b1 to b5 as the side to move sees them, its pieces in upper case. Black turns the
board round, so one name serves a position and its colour reversal.
"""

import re
from itertools import combinations, product
from operator import add

START = "KDTU..utdk"
PREY = {"U": "dk", "D": "tk", "T": "uk", "K": "UDTKudtk"}
STRIDE = {"U": 1, "D": 2, "T": 3, "K": 1}


def landings(piece: str, origin: int) -> list[tuple[int, str, str]]:
    """Return each destination with what may stand there and what the piece may become."""
    rank, file = divmod(origin, 2)
    squares = [(rank, 1 - file), (rank + 1, 1 - file), (rank + STRIDE[piece], file)]
    squares += [(rank - back, file) for back in range(1, STRIDE[piece] + 1)]
    squares += [(rank - 1, 1 - file)] if piece == "K" else []
    return [
        (
            2 * to_rank + to_file,
            "." + (PREY[piece] if abs(to_rank - rank) <= 1 else PREY[piece].replace("k", "")),
            "K" if piece == "K" else "UDTK" if to_rank == 4 else "UDT".replace(piece, ""),
        )
        for to_rank, to_file in squares
        if 0 <= to_rank <= 4
    ]


LANDINGS = {(piece, origin): landings(piece, origin) for piece in "UDTK" for origin in range(10)}


def successors(position: str) -> list[str]:
    found = []
    for origin, piece in enumerate(position):
        if piece.isupper():
            seen_by_other = (position[:origin] + "." + position[origin + 1 :])[::-1].swapcase()
            for to, may_stand_there, new_kinds in LANDINGS[piece, origin]:
                if position[to] in may_stand_there:
                    found += [seen_by_other[: 9 - to] + kind + seen_by_other[10 - to :] for kind in new_kinds.lower()]
    return found


def mirrored(position: str) -> str:
    return "".join(map(add, position[1::2], position[::2]))


def canonical(position: str) -> str:
    """Return one name for a position and its mirror image, between which the rules make no difference."""
    return min(position, mirrored(position))


def all_positions(limit: int) -> list[str]:
    """Return those with up to so many pieces a side, and those in which the mover has none left."""
    positions: list[str] = []
    for movers, waiters in product(range(limit + 1), range(1, limit + 1)):
        for own in combinations(range(10), movers):
            for other in combinations(sorted(set(range(10)) - set(own)), waiters):
                choices = ["UDTK" if square in own else "udtk" if square in other else "." for square in range(10)]
                positions += map("".join, product(*choices))
    return positions


def most_pieces(position: str) -> int:
    """Count the larger army."""
    return max(sum(map(str.isupper, position)), sum(map(str.islower, position)))


def after_move(position: str, move: str, by_black: bool) -> str | None:
    """Return what a move such as `b2b3t` or `a1b2` leads to, if it is legal."""
    if not re.fullmatch("([ab][1-5]){2}[udtk]?", move):
        return None
    squares = ["ab".index(move[at]) + 2 * (int(move[at + 1]) - 1) for at in (0, 2)]
    origin, to = (9 - square if by_black else square for square in squares)
    board = list(position)
    board[origin], board[to] = ".", move[4:].upper() or "K"
    after = "".join(board)[::-1].swapcase()
    return after if after in successors(position) else None
