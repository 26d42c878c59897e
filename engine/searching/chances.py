"""What a score means in games won and lost."""

import math

from ..network import USUAL_LEAD
from .analysis import Score

__all__: list[str] = []


def winning_chance(score: Score, lead: int = USUAL_LEAD) -> float:
    """Return the share of the points that the side to move can expect, if a score of `lead` wins 73% of them."""
    if score.cp is None:
        return float((score.mate or 0) > 0)
    return 0.5 + 0.5 * math.tanh(score.cp / lead / 2)


def wins_draws_losses(points: float, draw_chance: float) -> tuple[int, int, int]:
    """Split a share of the points into thousandths. Draws are likeliest in a level game, which has `draw_chance`."""
    draws = round(4000 * points * (1 - points) * draw_chance)
    wins = round(1000 * points - draws / 2)
    return wins, draws, 1000 - wins - draws
