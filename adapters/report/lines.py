"""The commonest opening lines, and how the first player scores in each."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from henka.adapters.match.output.report import table

from .source import SourceGame, spelled_start

PLIES_WITHOUT_OPENING = 4


@dataclass(slots=True)
class _Results:
    """By the first player's half points."""

    all: list[int] = field(default_factory=lambda: [0, 0, 0])
    independent: list[int] = field(default_factory=lambda: [0, 0, 0])


class OpeningLines:
    def __init__(self, count: int, plies: int | None) -> None:
        """Without `plies`, a line is what the opening gave."""
        self._count, self._plies = count, plies
        self._results: defaultdict[tuple[str, str], _Results] = defaultdict(_Results)

    def line_of(self, moves: Sequence[str], opening_plies: int) -> str:
        return " ".join(moves[: self._plies or opening_plies or PLIES_WITHOUT_OPENING]) if self._count else ""

    def add(self, game: SourceGame, is_repeat: bool = False) -> None:
        if not self._count:
            return
        moves, line = game.counted.moves, game.line
        start = spelled_start(moves.variant, moves.start)
        if start and not (self._plies or moves.opening):
            line = ""  # the position is the opening
        results = self._results[start, line]
        results.all[game.counted.half_points] += 1
        results.independent[game.counted.half_points] += not is_repeat

    def figures(self) -> list[dict[str, Any]]:
        """A line that was only ever played in repeated pairs has no score."""
        rows = []
        for (start, line), results in heapq.nlargest(self._count, self._results.items(), lambda row: sum(row[1].all)):
            (losses, draws, wins), evidence = results.all, sum(results.independent)
            points = results.independent[2] + results.independent[1] / 2
            row = {"start": start or "startpos", "moves": line.split(), "games": sum(results.all)}
            row |= {"wins": wins, "losses": losses, "draws": draws, "repeated": sum(results.all) - evidence}
            rows.append(row | {"score": points / evidence if evidence else None})
        return rows

    def report(self) -> list[str]:
        rows = [
            (
                *(row[key] for key in ("games", "wins", "losses", "draws", "repeated")),
                "-" if row["score"] is None else f"{row['score']:.1%}",
                " ".join([row["start"], *["moves"] * bool(row["moves"]), *row["moves"]]).removeprefix(
                    "startpos moves "
                ),
            )
            for row in self.figures()
        ]
        heading = f"The commonest of {len(self._results):,} openings, from the first player's side:"
        titles = ("Games", "Won", "Lost", "Drawn", "Repeated", "Score", "Opening")
        return [heading, *table(titles, rows, left="Opening")] if rows else []
