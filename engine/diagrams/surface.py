"""The board of a diagram: its squares, the pieces on them and the arrows above them. A square is 100 wide."""

import math
from collections.abc import Iterable, Iterator, Mapping

from ..core.constants import DEFINES, KIND_MASK, NO_SQUARE, ORIGIN_SHIFT, PIECE_SHIFT, PROMOTES
from ..moves import Move
from ..notation import Setup
from ..pieces import Piece, Side
from ..text import quoted
from ..variant import Variant
from .look import Look
from .markup import element, label, placed, rectangle

RIM = 36
_WOOD, _FRAME, _LINE, _INK = "#ecc885", "#dfb56b", "#9c7838", "#64491a"
_FIRST_ARROW, _OTHER_ARROWS = "#13856f", "#3b6db3"

Arrow = Move | str | tuple[str, str]


class Surface:
    def __init__(self, variant: Variant, look: Look, bottom: Side) -> None:
        self._variant, self._look, self._bottom = variant, look, bottom
        self._order = order = -1 if bottom else 1
        rows = variant.geometry.rows
        self.width, self.height = 100 * len(rows[0]), 100 * len(rows)
        self._centres = {
            square: (100 * x + 50, 100 * y + 50)
            for y, row in enumerate(rows[::order])
            for x, square in enumerate(row[::order])
        }

    def draw(self, setup: Setup, tints: Mapping[int, str], arrows: Iterable[Arrow]) -> Iterator[str]:
        """The frame reaches RIM beyond the squares. `tints` has colours by square."""
        yield rectangle(-RIM, -RIM, self.width + 2 * RIM, self.height + 2 * RIM, rx=14, fill=_FRAME)
        yield rectangle(0, 0, self.width, self.height, fill=_WOOD)
        for square, colour in tints.items():
            x, y = self._centres[square]
            yield rectangle(x - 50, y - 50, 100, 100, fill=colour, opacity=0.6)
        yield from self._grid()
        for square, centre in self._centres.items():
            if piece := self._variant.geometry.numbered.get(setup.board[square]):
                yield placed(*centre, 94, self._look.piece(piece, piece.side != self._bottom))
        drawn = [
            self._arrow(self._pattern(arrow), Side(setup.side), _OTHER_ARROWS if index else _FIRST_ARROW)
            for index, arrow in enumerate(arrows)
        ]
        yield from reversed(drawn)

    def _grid(self) -> Iterator[str]:
        lines = [f"M{x} 0V{self.height}" for x in range(100, self.width, 100)]
        lines += [f"M0 {y}H{self.width}" for y in range(100, self.height, 100)]
        yield element("path", d="".join(lines), stroke=_LINE, stroke_width=2)
        yield rectangle(0, 0, self.width, self.height, fill="none", stroke=_LINE, stroke_width=4)
        for dot in self._look.dots:
            y, x = divmod(dot, self.width // 100)
            yield element("circle", cx=100 * x, cy=100 * y, r=6, fill=_INK)
        for x, file in enumerate(self._variant.files[:: self._order]):
            yield label(file, 100 * x + 50, -RIM / 2 - 1, 25, _INK)
        for y, rank in enumerate(self._variant.ranks[:: self._order]):
            yield label(self._look.rank_label(rank), self.width + RIM / 2 + 1, 100 * y + 50, 25, _INK)

    def _pattern(self, arrow: Arrow) -> int:
        if isinstance(arrow, Move | str):
            return self._variant.move_pattern(str(arrow).strip())
        if not isinstance(arrow, tuple | list) or len(arrow) != 2:
            raise TypeError(f"an arrow is a move or a pair of squares, not {quoted(repr(arrow))}")
        origin, destination = map(self._variant.square, arrow)
        return origin << ORIGIN_SHIFT | destination

    def _arrow(self, pattern: int, turn: Side, colour: str) -> str:
        origin, end = pattern >> ORIGIN_SHIFT & 255, self._centres[pattern & 255]
        kind = self._variant.geometry.kinds[pattern >> PIECE_SHIFT & KIND_MASK]
        if origin == NO_SQUARE:
            piece = placed(end[0], end[1], 64, self._look.piece(Piece(turn, kind), turn != self._bottom))
            return element("circle", cx=end[0], cy=end[1], r=46, fill=colour, opacity=0.85) + piece
        if self._centres[origin] == end:
            return element("circle", cx=end[0], cy=end[1], r=45, fill="none", stroke=colour, stroke_width=8)
        tag = "+" if pattern & PROMOTES else kind if pattern & DEFINES else ""
        return self._shaft(self._centres[origin], end, colour) + (_tag(tag, *end, colour) if tag else "")

    def _shaft(self, start: tuple[int, int], end: tuple[int, int], colour: str) -> str:
        length = math.dist(start, end) - 4
        shaft, head = 8 * self._look.arrow_scale, 21 * self._look.arrow_scale
        neck = length - 1.5 * head
        outline = f"M22 {-shaft:g}H{neck:.0f}V{-head:g}L{length:.0f} 0 {neck:.0f} {head:g}V{shaft:g}H22z"
        angle = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
        placement = f"translate({start[0]} {start[1]}) rotate({angle:.1f})"
        return element("path", d=outline, transform=placement, fill=colour, opacity=0.85, stroke="#fff", stroke_width=2)


def _tag(words: str, x: int, y: int, colour: str) -> str:
    """In a corner of the square, where it hides neither the arrow's tip nor the piece."""
    return rectangle(x + 12, y - 48, 36, 36, rx=10, fill=colour) + label(words, x + 30, y - 30, 28, "#fff")
