"""Blanks and doubles in a diagram. Kings and pawns are shogi's."""

from ...diagrams.look import Palette
from ...diagrams.markup import placed
from ..shogi.look import ShogiLook


class BarioLook(ShogiLook):
    def face(self, kind: str, middle: int, palette: Palette) -> str:
        if kind[-1] in "KP":
            return super().face(kind, middle, palette)
        return "" if kind == "U" else placed(50, middle, 56, self.tile(kind))
