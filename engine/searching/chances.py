"""What a score means in games won and lost. benchmarks/chances.py fits each game's scale to self-play."""

import math

from ..variant import get_variant
from .analysis import Score

__all__: list[str] = []


def winning_chance(variant: str, score: Score) -> float:
    """Return the share of the points that the side to move can expect, from 0 to 1."""
    if score.cp is None:
        return float((score.mate or 0) > 0)
    return 0.5 + 0.5 * math.tanh(score.cp / get_variant(variant).chance_scale / 2)


def wins_draws_losses(variant: str, score: Score) -> tuple[int, int, int]:
    """Return them in thousandths, for the side to move. Draws are likeliest in a level game."""
    points = winning_chance(variant, score)
    draws = round(4000 * points * (1 - points) * get_variant(variant).draw_chance)
    wins = round(1000 * points - draws / 2)
    return wins, draws, 1000 - wins - draws
