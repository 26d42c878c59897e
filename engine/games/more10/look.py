"""MORE10's discs in a diagram."""

from ...diagrams.look import Look
from ...diagrams.markup import element, placed, stroke
from ...pieces import Piece
from ..shogi.look import glyph

NUMERALS = {
    "U": "M38 34l15-10v52",
    "D": "M34 37c2-18 33-17 32 2-1 13-22 22-32 36h34",
    "T": "M35 31c8-12 31-8 30 6-1 9-9 12-17 12 10 0 19 3 19 13 0 16-25 19-34 6",
}
# By kind and side.
_MARKS = {
    "U": ("#1c62b5", "#7db8ff"),
    "D": ("#c23d20", "#ff9077"),
    "T": ("#14794d", "#62d6a0"),
    "K": ("#a87408", "#f2bd4e"),
}


class More10Look(Look):
    arrow_scale = 0.8

    def piece(self, piece: Piece, points_down: bool) -> str:
        side, kind = piece
        palette = self.palette(side)._replace(mark=_MARKS[kind][side])
        inlay = element("circle", cx=50, cy=50, r=34, fill="none", stroke=palette.mark, stroke_width=3.5)
        if kind in NUMERALS:
            return self.disc(palette) + inlay + placed(50, 50, 72, stroke(NUMERALS[kind], palette.mark, 12))
        return self.disc(palette) + inlay + placed(50, 48, 42, glyph(kind, palette))
