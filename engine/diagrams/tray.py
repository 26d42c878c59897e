"""What lies beside the board for one player: name, pile and hand."""

from collections.abc import Iterator

from ..core.constants import SECOND_SIDE
from ..notation import Setup
from ..pieces import Piece, Side
from ..variant import Variant
from .look import Look
from .markup import element, label, placed, rectangle, shortened

CARD, INK = "#fffefb", "#23272e"
_EDGE, _ACCENT, _STAND, _MUTED = "#dcd6c9", "#1f6f64", "#e9e0cc", "#696b70"
_PADDING = 10
_PLATE, _HAND = 60, 92
# The room for one kind of a pile, and of a hand.
_TILE_STEP, _PIECE_STEP = 84, 112


class Tray:
    def __init__(self, variant: Variant, look: Look, width: int) -> None:
        self._variant, self._look, self._width = variant, look, width
        self.height = _PLATE + 2 * _PADDING + (_HAND + _PADDING if variant.hand_kinds else 0)

    def draw(self, setup: Setup, side: Side, name: str, is_at_top: bool) -> Iterator[str]:
        """The tray of the side to move has a coloured edge. The hand is the nearer to the board."""
        edge, thickness = (_ACCENT, 5) if side == setup.side else (_EDGE, 2)
        yield rectangle(0, 0, self._width, self.height, rx=16, fill=CARD, stroke=edge, stroke_width=thickness)
        plate_top = _PADDING if is_at_top else self.height - _PADDING - _PLATE
        middle = plate_top + _PLATE // 2
        pile_left = self._width - _PADDING - _TILE_STEP * len(self._variant.pile_kinds)
        yield placed(42, middle, 52, self._look.piece(Piece(side, self._look.emblem), is_at_top))
        yield label(shortened(name, (pile_left - 86) / 32), 80, middle, 32, INK, "start")
        if self._variant.pile_kinds:
            yield from self._pile(setup, side, pile_left, plate_top)
        if self._variant.hand_kinds:
            yield from self._hand(setup, side, self.height - _PADDING - _HAND if is_at_top else _PADDING, is_at_top)

    def _counts(self, tally: bytes, side: Side, kinds: str) -> dict[str, int]:
        return {kind: tally[self._variant.geometry.pieces[kind] + side * SECOND_SIDE] for kind in kinds}

    def _pile(self, setup: Setup, side: Side, left: int, top: int) -> Iterator[str]:
        counts, y = self._counts(setup.piles, side, self._variant.pile_kinds), top + _PLATE // 2
        yield rectangle(left, top, _TILE_STEP * len(counts), _PLATE, rx=10, fill=_STAND)
        for index, (kind, count) in enumerate(counts.items()):
            x = left + _TILE_STEP * index + 32
            stock = label(str(count), x + 36, y, 27, INK)
            yield element("g", placed(x, y, 46, self._look.tile(kind)), stock, opacity=None if count else 0.22)

    def _hand(self, setup: Setup, side: Side, top: int, is_at_top: bool) -> Iterator[str]:
        yield rectangle(_PADDING, top, self._width - 2 * _PADDING, _HAND, rx=10, fill=_STAND)
        held = [each for each in self._counts(setup.hands, side, self._variant.hand_kinds).items() if each[1]]
        for index, (kind, count) in enumerate(held):
            x, y = _PADDING + _PIECE_STEP * index + 54, top + _HAND // 2
            yield placed(x, y, 84, self._look.piece(Piece(side, kind), is_at_top))
            if count > 1:
                yield element("circle", cx=x + 42, cy=y + 22, r=20, fill=CARD, stroke=_MUTED, stroke_width=2)
                yield label(str(count), x + 42, y + 22, 25, INK)
