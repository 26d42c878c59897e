"""Scores as one integer, the way records and the page hold them."""

from henka.engine import Score
from henka.engine.records.scores import LARGEST_CENTIPAWNS, MATE, format_score

__all__ = ["LARGEST_CENTIPAWNS", "MATE", "format_score", "library_score", "mate_plies", "mate_score"]


def mate_score(plies: int, *, is_losing: bool) -> int:
    return plies - MATE if is_losing else MATE - plies


def mate_plies(moves: int, *, is_losing: bool) -> int:
    """Convert a distance that counts only the winner's moves."""
    return max(2 * moves - (not is_losing), 0)


def library_score(score: int) -> Score:
    if abs(score) <= LARGEST_CENTIPAWNS:
        return Score(cp=score)
    # USI's `mate +` gives no distance, and 0 would mean a loss.
    return Score(mate=max(MATE - score, 1) if score > 0 else -MATE - score)
