"""How a game's pieces are drawn, each in a box of 100 by 100. The page's own are in adapters/web/assets/games."""

from typing import NamedTuple

from ..pieces import Piece, Side
from .markup import element, label, placed, rectangle


class Palette(NamedTuple):
    ground: str
    line: str
    mark: str
    plus: str
    """Marks a promoted piece."""


DARK = Palette("#2b3442", "#11161e", "#f6efdd", "#ff8f7d")
LIGHT = Palette("#fffaf0", "#6b5836", "#23272e", "#c5221a")
_TILE = Palette("#f2bd4e", "#6d4a0c", "#2a2110", "")
_PROMOTED_TILE = Palette("#c5301f", "#6d4a0c", "#fff7e8", "")


class Look:
    """The defaults are lettered discs."""

    dark_side = Side.SECOND
    emblem = "K"
    """The kind of piece that stands for a side."""
    dots: tuple[int, ...] = ()
    """The squares, counted from the top left, that have a dot at their top left corner."""
    arrow_scale = 1.0

    def __init__(self, *, kanji: bool) -> None:
        self.kanji = kanji

    def palette(self, side: Side) -> Palette:
        return DARK if side == self.dark_side else LIGHT

    def rank_label(self, rank: str) -> str:
        return rank

    def symbol(self, kind: str, palette: Palette) -> str:
        """Return what names a kind."""
        return label(kind, 50, 50, 90, palette.mark)

    def piece(self, piece: Piece, points_down: bool) -> str:
        palette = self.palette(piece.side)
        return self.disc(palette) + placed(50, 50, 54, self.symbol(piece.kind, palette))

    def disc(self, palette: Palette) -> str:
        return element("circle", cx=50, cy=50, r=44, fill=palette.ground, stroke=palette.line, stroke_width=2)

    def tile(self, kind: str) -> str:
        palette = _PROMOTED_TILE if len(kind) > 1 else _TILE
        face = rectangle(0, 0, 100, 100, rx=14, fill=palette.ground, stroke=palette.line, stroke_width=3)
        return face + placed(50, 50, 80, self.symbol(kind, palette))
