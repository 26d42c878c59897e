"""A whole diagram: the board between its two trays, above a caption."""

import math
from collections.abc import Iterable, Sequence

from ..core.constants import NO_SQUARE, ORIGIN_SHIFT
from ..moves import Move
from ..notation import Setup
from ..pieces import Piece, Side
from ..variant import Variant
from .markup import element, escaped, label, rectangle, shortened
from .surface import RIM, Arrow, Surface
from .tray import INK, Tray

_PAGE = "#f3f0e9"
_LAST, _CHECKER, _CHECKED, _MARKED = "#fff6b8", "#e9907a", "#e5261a", "#1f8f7d"
_GAP = 12
_LEAST_WIDTH = 440
_CAPTION = 52
_PIXELS_PER_SQUARE = 46


def draw_position(
    variant: Variant,
    setup: Setup,
    *,
    last_move: Move | str | None = None,
    checkers: Sequence[int] = (),
    flipped: bool = False,
    arrows: Iterable[Arrow] = (),
    squares: Iterable[str] = (),
    names: Sequence[str] = ("", ""),
    caption: str = "",
    kanji: bool = False,
    size: float | None = None,
) -> str:
    """The position need not be one that can occur. The last seven arguments are those of `Board.svg`."""
    if isinstance(names, str) or len(names) != 2 or not all(isinstance(text, str) for text in (*names, caption)):
        raise TypeError("names is a pair of str, and caption is a str")
    if isinstance(arrows, str) or isinstance(squares, str):
        raise TypeError("arrows and squares are lists, not str")
    if size is not None and not 0 < size < math.inf:
        raise ValueError("size is a width in pixels, above 0")
    look, bottom = variant.look(kanji=kanji), Side(bool(flipped))
    surface = Surface(variant, look, bottom)
    tray_width = max(surface.width + 2 * RIM, _LEAST_WIDTH)
    tray, width = Tray(variant, look, tray_width), tray_width + 2 * _GAP
    board_top = tray.height + 2 * _GAP + RIM
    tray_top = board_top + surface.height + RIM + _GAP
    height = tray_top + tray.height + _GAP + (_CAPTION if caption else 0)

    def draw_tray(side: Side) -> Iterable[str]:
        return tray.draw(setup, side, names[side] or variant.side_names[side], side != bottom)

    tints = _tints(variant, setup, last_move, checkers) | dict.fromkeys(map(variant.square, squares), _MARKED)
    scale = _PIXELS_PER_SQUARE / 100 if size is None else size / width
    return element(
        "svg",
        element("title", escaped(caption or variant.title)),
        element("desc", escaped(variant.sfen(setup))),
        rectangle(0, 0, width, height, rx=20, fill=_PAGE),
        _moved(_GAP, _GAP, draw_tray(bottom.opponent)),
        _moved((width - surface.width) // 2, board_top, surface.draw(setup, tints, arrows)),
        _moved(_GAP, tray_top, draw_tray(bottom)),
        label(shortened(caption, tray_width / 30), width / 2, height - 32, 30, INK, font_weight=400) if caption else "",
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=round(scale * width),
        height=round(scale * height),
        role="img",
        font_family="system-ui, sans-serif",
        font_weight=600,
    )


def _moved(x: int, y: int, parts: Iterable[str]) -> str:
    return element("g", *parts, transform=f"translate({x} {y})")


def _tints(variant: Variant, setup: Setup, last_move: Move | str | None, checkers: Sequence[int]) -> dict[int, str]:
    tints = {}
    if last_move:
        pattern = variant.move_pattern(str(last_move))
        tints = {square: _LAST for square in (pattern >> ORIGIN_SHIFT & 255, pattern & 255) if square != NO_SQUARE}
    if checkers:
        king = Piece(Side(setup.side), "K")
        kings = [square for square, piece in enumerate(setup.board) if variant.geometry.numbered.get(piece) == king]
        tints |= dict.fromkeys(checkers, _CHECKER) | dict.fromkeys(kings, _CHECKED)
    return tints
