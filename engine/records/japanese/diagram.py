"""A shogi position as KIF and CSA lay it out: square by square, in pieces of text that come in any order."""

import functools
import re
from collections import Counter, defaultdict

from ...pieces import SIDES, Side
from ..movement import FILES, RANKS

WIDE_DIGITS = "１２３４５６７８９"
NUMERALS = "一二三四五六七八九"
# The first name of each kind is the one that moves are written with.
KINDS = {
    "歩": "P", "香": "L", "桂": "N", "銀": "S", "金": "G", "角": "B", "飛": "R", "玉": "K", "王": "K",
    "と": "+P", "成香": "+L", "成桂": "+N", "成銀": "+S", "杏": "+L", "圭": "+N", "全": "+S",
    "馬": "+B", "龍": "+R", "竜": "+R",
}  # fmt: skip
FULL_SET = Counter({"R": 2, "B": 2, "G": 4, "S": 4, "N": 4, "L": 4, "P": 18})
_HELD = re.compile(r"(\d?)([A-Za-z])")
ROWS = [[file + rank for file in reversed(FILES)] for rank in RANKS]


class Diagram:
    def __init__(self) -> None:
        self._pieces: dict[str, tuple[Side, str]] = {}
        self._whole_board = ""  # is taken apart only if need be, since most games leave it as it is
        self.hands: tuple[defaultdict[str, int], ...] = (defaultdict(int), defaultdict(int))
        self.ranks: set[int] = set()  # those that were given as whole rows
        self.takes_the_rest: Side | None = None
        self.turn: Side | None = None
        self.plies_before = 0

    @property
    def pieces(self) -> dict[str, tuple[Side, str]]:
        if board := self._whole_board:
            self._whole_board = ""
            for rank, row in enumerate(_rows_of(board)):
                self._place(rank, row)
        return self._pieces

    def set_row(self, rank: int, pieces: list[tuple[Side, str] | None]) -> None:
        if rank in self.ranks or rank >= len(ROWS):
            raise ValueError("the diagram has this rank already")
        if len(pieces) != len(FILES):
            raise ValueError(f"rank {rank + 1} of the diagram has {len(pieces)} squares, not 9")
        self.ranks.add(rank)
        self._place(rank, pieces)

    def _place(self, rank: int, pieces: list[tuple[Side, str] | None]) -> None:
        self._pieces |= {square: piece for square, piece in zip(ROWS[rank], pieces, strict=True) if piece}

    def set_board(self, sfen: str) -> None:
        """Take one of our own positions."""
        board, turn, hands = sfen.split()[:3]
        for count, kind in _HELD.findall(hands):
            self.hands[kind.islower()][kind.upper()] += int(count or 1)
        if self.ranks:
            raise ValueError("the diagram has its ranks already")
        self._whole_board, self.ranks = board, set(range(len(ROWS)))
        self.turn = SIDES[turn == "w"] if self.turn is None else self.turn

    def sfen(self) -> str:
        if 0 < len(self.ranks) < len(ROWS):
            raise ValueError(f"the diagram has {len(self.ranks)} ranks, not 9")
        hands: list[dict[str, int]] = list(self.hands)
        if self.takes_the_rest is not None:
            used = Counter(kind[-1] for _, kind in self.pieces.values()) + Counter(hands[0]) + Counter(hands[1])
            hands[self.takes_the_rest] = Counter(hands[self.takes_the_rest]) + (FULL_SET - used)
        held = "".join([f"{count}{_symbol(side, kind)}" for side in SIDES for kind, count in hands[side].items()])
        board = self._whole_board or "/".join(
            "".join(_symbol(*self.pieces[at]) if at in self.pieces else "1" for at in row) for row in ROWS
        )
        return f"{board} {'w' if self.turn else 'b'} {held or '-'} {self.plies_before + 1}"


@functools.cache
def _rows_of(board: str) -> list[list[tuple[Side, str] | None]]:
    rows = re.sub(r"\d", lambda run: "." * int(run[0]), board).split("/")
    return [[None if cell == "." else (Side(cell.islower()), cell.upper()) for cell in row] for row in rows]


def _symbol(side: Side, kind: str) -> str:
    return kind.lower() if side else kind
