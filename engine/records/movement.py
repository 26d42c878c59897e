"""Which shogi pieces reach a square, pins aside. Japanese notation tells pieces apart by that, not by legal moves."""

import functools
from typing import Protocol

from ..board import Board
from ..games.shogi.notation import GEOMETRY
from ..pieces import Piece, Side

SHOGI = "shogi"
JAPANESE_VARIANTS = (SHOGI,)  # the games that KIF, KI2 and CSA have words for
FILES = "123456789"
RANKS = "abcdefghi"
SQUARES = [file + rank for file in FILES for rank in RANKS]
PROMOTABLE = ("P", "L", "N", "S", "B", "R")

# Steps as (to the left, forward).
_STRAIGHT = [(0, 1), (1, 0), (-1, 0), (0, -1)]
_DIAGONAL = [(1, 1), (-1, 1), (1, -1), (-1, -1)]
_GOLD = _STRAIGHT + _DIAGONAL[:2]
_STEPS = {
    "P": [(0, 1)],
    "N": [(1, 2), (-1, 2)],
    "S": [(0, 1), *_DIAGONAL],
    "K": _STRAIGHT + _DIAGONAL,
    "+B": _STRAIGHT,
    "+R": _DIAGONAL,
} | dict.fromkeys(("G", "+P", "+L", "+N", "+S"), _GOLD)
_SLIDES = {"L": [(0, 1)], "B": _DIAGONAL, "+B": _DIAGONAL, "R": _STRAIGHT, "+R": _STRAIGHT}


class Position(Protocol):
    @property
    def turn(self) -> Side: ...
    def piece_at(self, square: str) -> Piece | None: ...
    def hand(self, side: Side) -> dict[str, int]: ...
    def is_check(self) -> bool: ...


def origins(board: Position, side: Side, kind: str, target: str) -> list[str]:
    if isinstance(board, Board):
        return [SQUARES[at] for at in board._game.attackers(side, GEOMETRY.squares[target], GEOMETRY.pieces[kind])]
    found, piece_at = [], board.piece_at
    for ray in _rays_to(side, kind, target):
        for square in ray:
            if piece := piece_at(square):
                if piece.kind == kind and piece.side == side:
                    found.append(square)
                break
    return found


def displacement(side: Side, origin: str, target: str) -> tuple[int, int]:
    """Return how far a move goes to the left and forward, as its player sees it."""
    left, forward = ord(target[0]) - ord(origin[0]), ord(origin[1]) - ord(target[1])
    return (-left, -forward) if side else (left, forward)


def may_promote(side: Side, kind: str, origin: str, target: str) -> bool:
    zone = "ghi" if side else "abc"
    return kind in PROMOTABLE and (origin[1] in zone or target[1] in zone)


def is_attacked(board: Position, square: str, side: Side) -> bool:
    return any(origins(board, side, kind, square) for kind in _STEPS | _SLIDES)


def is_pseudo_legal(board: Position, move: str) -> bool:
    side, origin, target = board.turn, move[:2], move[2:4]
    victim = board.piece_at(target)
    if origin[1] == "*":
        return not victim and origin[0] in board.hand(side) and len(move) == 4
    piece = board.piece_at(origin)
    if not piece or (victim and victim.side == side) or origin not in origins(board, side, piece.kind, target):
        return False
    return len(move) == 4 or may_promote(side, piece.kind, origin, target)


def broken_ban(board: Position, move: str) -> str | None:
    """Say what a pseudo-legal move does that no piece may, checks aside."""
    side, target = board.turn, move[2:4]
    if move.startswith("P*") and any(board.piece_at(target[0] + rank) == (side, "P") for rank in RANKS):
        return "a second pawn on the file"
    piece = move[1] != "*" and board.piece_at(move[:2])
    if len(move) == 4 and not _rays_to(side.opponent, piece.kind if piece else move[0], target):
        return "the piece could never move again"
    return None


def common_foul(board: Position, move: str) -> str | None:
    """Name the rule that an illegal move breaks, if it is one that players break in earnest."""
    if not is_pseudo_legal(board, move):
        return None
    is_mating_drop = move.startswith("P*") and not board.is_check()
    return broken_ban(board, move) or ("mate by a dropped pawn" if is_mating_drop else "the king is left in check")


@functools.cache
def _rays_to(side: Side, kind: str, target: str) -> list[list[str]]:
    """Return the squares from which a piece could come, nearest first along each line."""
    sign = -1 if side else 1
    file, rank = FILES.index(target[0]), RANKS.index(target[1])
    rays = []
    for steps, reach in ((_STEPS.get(kind, []), 1), (_SLIDES.get(kind, []), 8)):
        for left, forward in steps:
            places = [(file - sign * left * far, rank + sign * forward * far) for far in range(1, reach + 1)]
            rays.append([FILES[file] + RANKS[rank] for file, rank in places if 0 <= file < 9 and 0 <= rank < 9])
    return [ray for ray in rays if ray]
