"""What an engine says, in the one form that every dialect reads it into."""

import re
from typing import NamedTuple

RESIGN, WIN = "resign", "win"
_BOUNDS = re.compile(r"\smin\s+(-?\d+)\s+max\s+(-?\d+)")


class SearchInfo(NamedTuple):
    """A line of play with its score, which is for the side to move and in the form of `scores`."""

    rank: int
    score: int
    depth: int
    nodes: int
    moves: list[str]
    bound: str = ""
    """`lower` or `upper` if the score is only that, and so must not be used as one."""

    @property
    def scores_the_move(self) -> bool:
        return self.rank <= 1 and not self.bound


class Reply(NamedTuple):
    """The end of a search."""

    move: str
    """As the engine spelled it; or RESIGN, or WIN for a declaration."""
    ponder: str | None = None
    """The answer that it expects."""
    report: SearchInfo | None = None
    """The last exact score of the best line."""
    nodes: int | None = None
    reports_win: bool = False
    """It tells that the game is won already, which is how a dialect without the word declares."""
    seconds: float = 0.0

    @property
    def score(self) -> int | None:
        return self.report.score if self.report else None

    @property
    def declares(self) -> bool:
        return self.move == WIN or self.reports_win


def choices(option_type: str) -> list[str]:
    """Return the values that a combo's declaration lists."""
    return re.split(r"\s+var\s+", option_type)[1:] if option_type.startswith("combo") else []


def allowed_values(option_type: str, value: str) -> str | None:
    """Say what a declaration allows, if that leaves `value` out. Many engines drop such a value in silence."""
    if option_type.startswith("check") and value.lower() not in ("true", "false", "1", "0"):
        return "true or false"
    if (listed := choices(option_type)) and value.lower() not in map(str.lower, listed):
        return ", ".join(listed)
    if option_type.startswith("spin") and (bounds := _BOUNDS.search(option_type)):
        is_number = re.fullmatch(r"[-+]?\d{1,20}(\.\d*)?", value)
        if not (is_number and float(bounds[1]) <= float(value) <= float(bounds[2])):
            return f"{bounds[1]} to {bounds[2]}"
    return None
