"""Scores as one integer, the way match records and the page hold them."""

# A score is in centipawns up to this size. A mate in N plies is MATE - N, negated for the side that is mated.
LARGEST_CENTIPAWNS = 100_000
MATE = 1_000_000


def format_score(score: int) -> str:
    """Write a score in pawns, or as `+M5` for a mate in five plies."""
    if abs(score) > LARGEST_CENTIPAWNS:
        return f"{'+' if score > 0 else '-'}M{MATE - abs(score)}"
    return f"{score / 100:+.2f}"
