"""Draws the first player's chance of winning, move by move, as bars above and below the even line."""

from collections.abc import Sequence

from henka.engine.review import Judgement

_ROWS = 4  # on each side of the line
_MARGIN = 11
_NARROWEST = 20
_SYMBOLS = {None: " ", "inaccuracy": "i", "mistake": "m", "blunder": "B"}


def draw_graph(judgements: Sequence[Judgement], first_number: int, sides: Sequence[str], columns: int) -> list[str]:
    """A long game gets several moves to a column, which shows the last one's chance and the worst one's mark."""
    step = -(-len(judgements) // max(_NARROWEST, columns - _MARGIN - 2))
    groups = [judgements[index : index + step] for index in range(0, len(judgements), step)]
    halves = [round((group[-1].first_players_chance - 0.5) * 4 * _ROWS) for group in groups]
    above = [_bars(halves, row, 1, "▄") for row in reversed(range(_ROWS))]
    below = [_bars(halves, row, -1, "▀") for row in range(_ROWS)]
    blanks = [""] * (_ROWS - 1)
    labels = [f"{sides[0]} wins", *blanks, "even", *blanks, f"{sides[1]} wins"]
    rows = [*(f"│{bars}" for bars in above), "┼" + "─" * len(groups), *(f"│{bars}" for bars in below)]
    marks = "".join(_SYMBOLS[max(group, key=lambda judgement: judgement.loss).mark] for group in groups)
    numbers = "".join(f"{first_number + column * step:<10}" for column in range(0, max(1, len(groups) - 2), 10))
    lines = [f"{label:<{_MARGIN}}{row}" for label, row in zip(labels, rows, strict=True)]
    return [
        line.rstrip() for line in [*lines, *(" " * (_MARGIN + 1) + text for text in (marks, numbers))] if line.strip()
    ]


def _bars(halves: list[int], row: int, sign: int, half_block: str) -> str:
    return "".join((" ", half_block, "█")[max(0, min(2, sign * height - 2 * row))] for height in halves)
