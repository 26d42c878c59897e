"""Scores as one integer, the way match records and the page hold them."""

from henka.engine import Score

# A score is in centipawns up to this size. A mate in N plies is MATE - N, negated for the side that is mated.
LARGEST_CENTIPAWNS = 100_000
MATE = 1_000_000


def format_score(score: int) -> str:
    """Write a score in pawns, or as `+M5` for a mate in five plies."""
    if abs(score) > LARGEST_CENTIPAWNS:
        return f"{'+' if score > 0 else '-'}M{MATE - abs(score)}"
    return f"{score / 100:+.2f}"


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
