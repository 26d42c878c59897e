"""Draws a position as text."""

from .core.constants import BARIO, MORE10, SECOND_SIDE
from .notation import Setup, write_tally
from .variants import Rules

__all__: list[str] = []


def draw(rules: Rules, setup: Setup) -> str:
    """USI's coordinates stand above and to the right, UCI's below and to the left."""
    geometry = rules.geometry
    is_shogi = rules.number != MORE10
    lines = ["  " + "".join(f"{file:>3}" for file in "987654321")] if is_shogi else []
    for index, row in enumerate(geometry.rows):
        cells = "".join(f"{geometry.symbols.get(setup.board[square], '.'):>3}" for square in row)
        lines.append(f"{len(geometry.rows) - index} {cells}" + (f"   {'abcdefghi'[index]}" if is_shogi else ""))
    lines.append("  " + "".join(f"{file:>3}" for file in "abcdefghi"[: len(geometry.rows[0])]))
    if is_shogi:
        lines.append(_both_sides("Hands", setup.hands))
    if rules.number == BARIO:
        lines.append(_both_sides("Piles", setup.piles))
    return "\n".join(lines)


def _both_sides(title: str, tally: bytes) -> str:
    nothing = bytes(SECOND_SIDE)
    first = write_tally(tally[:SECOND_SIDE] + nothing)
    second = write_tally(nothing + tally[SECOND_SIDE:])
    return f"{title}: Sente {first}, Gote {second}"
