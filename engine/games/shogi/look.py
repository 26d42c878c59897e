"""Shogi's pieces in a diagram. A glyph stays upright whichever way its piece points, and a kanji turns with it."""

import math

from ...diagrams.look import Look, Palette
from ...diagrams.markup import element, label, placed, stroke
from ...pieces import Piece, Side


def _star(points: int, outer: int, inner: int) -> str:
    corners = ((inner if corner % 2 else outer, math.pi * corner / points) for corner in range(2 * points))
    return (
        "M"
        + "L".join(f"{50 + far * math.sin(angle):.1f} {50 - far * math.cos(angle):.1f}" for far, angle in corners)
        + "z"
    )


SHAPES = {
    "K": "M17 72 6 26 31 46 50 10 69 46 94 26 83 72zM17 79h66v11H17z",
    "R": "M20 10h14v12h9V10h14v12h9V10h14v24l-10 9v28l12 9v11H18V80l12-9V43l-10-9z",
    "B": "M50 2a8 8 0 0 1 4 15l6 7-15 24 7 5 15-21c6 7 10 14 10 22 0 9-5 16-11 20H34c-6-4-11-11-11-20 0-14 10-25 23-37"
    "a8 8 0 0 1 4-15zM18 80h64v11H18z",
    "N": "M27 91c0-17 10-25 22-39-8 2-13 4-19 10-3 3-8 3-11 0l-6-6c-2-2-2-6 0-9l19-25 2-16 13 11c26 1 39 28 37 74z"
    "M39 30a4 4 0 1 0 .1 0z",
    "L": "M50 0 71 42 56 51v8h15v9H56v30H44V68H29v-9h15v-8L29 42z",
    "P": "M50 16a15 15 0 0 1 9 27c1 15 7 24 15 32v11H26V75c8-8 14-17 15-32a15 15 0 0 1 9-27z",
    "G": _star(12, 51, 40),
    "S": "M50 0 94 50 50 100 6 50z",
}
LETTERS = {"G": "M64 37a19 19 0 1 0 5 14H52", "S": "M61 37c-4-8-22-8-22 3 0 12 23 7 23 20 0 11-19 12-24 2"}
BODY = "M50 4 81 17 92 95H8L19 17z"
_KANJI = dict(zip([*"KRBGSNLP", "+R", "+B", "+S", "+N", "+L", "+P"], "玉飛角金銀桂香歩龍馬全圭杏と", strict=True))
_MINCHO = "Yu Mincho, Hiragino Mincho ProN, Noto Serif CJK JP, Noto Serif JP, MS Mincho, serif"
_WOODEN = Palette("#fbe9bb", "#6b4c1c", "#1b1510", "#c5221a")


def glyph(kind: str, palette: Palette) -> str:
    letter = stroke(LETTERS[kind], palette.ground, 10) if kind in LETTERS else ""
    return element("path", d=SHAPES[kind], fill=palette.mark, fill_rule="evenodd") + letter


class ShogiLook(Look):
    dark_side = Side.FIRST
    dots = (30, 33, 57, 60)

    def palette(self, side: Side) -> Palette:
        return _WOODEN if self.kanji else super().palette(side)

    def rank_label(self, rank: str) -> str:
        return "一二三四五六七八九"[ord(rank) - ord("a")] if self.kanji else rank

    def symbol(self, kind: str, palette: Palette) -> str:
        if self.kanji:
            return label(_KANJI[kind], 50, 51, 108, palette.mark, font_family=_MINCHO)
        return glyph(kind[-1], palette)

    def face(self, kind: str, middle: int, palette: Palette) -> str:
        return placed(50, middle, 50 if kind.endswith("P") else 56, self.symbol(kind, palette))

    def piece(self, piece: Piece, points_down: bool) -> str:
        palette, is_promoted = self.palette(piece.side), len(piece.kind) > 1
        ink = palette._replace(mark=palette.plus) if is_promoted else palette
        turn = "rotate(180 50 50)" if points_down else None
        body = element("path", d=BODY, fill=ink.ground, stroke=ink.line, stroke_width=2, stroke_linejoin="round")
        if self.kanji:
            parts = [element("g", body, self.face(piece.kind, 57, ink), transform=turn)]
        else:
            plus = stroke("M44 17h12m-6-6v12", ink.plus, 4) if is_promoted else ""
            parts = [element("g", body, plus, transform=turn), self.face(piece.kind, 43 if points_down else 57, ink)]
        return placed(50, 50, 88, *parts) if piece.kind.endswith("P") else "".join(parts)
