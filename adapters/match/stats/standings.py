"""The running totals of a match. They take the same memory after any number of games."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from henka.adapters.match.game.record import FORFEITS, GameResult
from henka.adapters.match.tournament.schedule import GameSet, partner

from .elo import estimate
from .sprt import Sprt

_FIRST_PLAYERS_HALF_POINTS = {"1-0": 2, "1/2-1/2": 1, "0-1": 0}


@dataclass
class Score:
    """One engine's results. The pentanomial counts finished pairs only."""

    by_half_points: list[int] = field(default_factory=lambda: [0, 0, 0])
    pentanomial: list[int] = field(default_factory=lambda: [0, 0, 0, 0, 0])

    def figures(self) -> dict[str, Any]:
        losses, draws, wins = self.by_half_points
        rating = estimate(self.pentanomial)
        return {
            "games": wins + losses + draws,
            "wins": wins,
            "losses": losses,
            "draws": draws,
            "points": wins + draws / 2,
            "elo": _finite(rating.elo),
            "elo_error": _finite(rating.error),
            "normalized_elo": _finite(rating.normalized_elo),
            "los": _finite(rating.los),
            "pentanomial": list(self.pentanomial),
        }


class Standings:
    def __init__(self, names: Sequence[str], sprt: Sprt | None = None, games: Iterable[GameResult] = ()) -> None:
        self.names = list(names)
        self.sprt = sprt
        self.games = 0
        self.played = GameSet()
        self.totals = {name: Score() for name in names}
        self.against: dict[str, dict[str, Score]] = {name: {} for name in names}
        self.forfeits: dict[str, Counter[str]] = {name: Counter() for name in names}
        self.time_used = dict.fromkeys(names, 0.0)
        self.reasons: Counter[str] = Counter()
        # Games whose partner is still to come, with the first player's half points.
        self.unpaired: dict[int, int] = {}
        self._llr: float | None = None
        for game in games:
            self.add(game)

    @property
    def leader(self) -> Score:
        """The score of the first engine, from whose side the match is told."""
        return self.totals[self.names[0]]

    @property
    def llr(self) -> float:
        if self._llr is None:
            self._llr = self.sprt.llr(self.leader.pentanomial) if self.sprt else math.nan
        return self._llr

    @property
    def verdict(self) -> str | None:
        return self.sprt.verdict(self.llr) if self.sprt else None

    def add(self, game: GameResult) -> None:
        self.games += 1
        self.played.add(game.game)
        self.reasons[game.reason] += 1
        half_points = _FIRST_PLAYERS_HALF_POINTS[game.result]
        pair = None
        if partner(game.game) in self.unpaired:
            pair = half_points + 2 - self.unpaired.pop(partner(game.game))
            self._llr = None
        else:
            self.unpaired[game.game] = half_points
        for side, (name, opponent) in enumerate(((game.first, game.second), (game.second, game.first))):
            own = 2 - half_points if side else half_points
            self.time_used[name] += game.time_used[side]
            if not own and game.reason in FORFEITS:
                self.forfeits[name][game.reason] += 1
            for score in (self.totals[name], self.against[name].setdefault(opponent, Score())):
                score.by_half_points[own] += 1
                if pair is not None:
                    score.pentanomial[4 - pair if side else pair] += 1

    def summary(self) -> dict[str, Any]:
        """Return the figures of `summary.json`."""
        summary = self.leader.figures() | {"games": self.games, "reasons": dict(self.reasons)}
        if sprt := self.sprt:
            summary["llr"] = _finite(self.llr)
            summary["sprt"] = asdict(sprt) | {"lower": sprt.lower, "upper": sprt.upper, "verdict": self.verdict}
        summary["engines"] = [
            {
                "name": name,
                **self.totals[name].figures(),
                "forfeits": self.forfeits[name].total(),
                "forfeit_reasons": dict(self.forfeits[name]),
                "time_used": round(self.time_used[name], 3),
            }
            for name in self.names
        ]
        summary["crosstable"] = {
            name: {opponent: score.figures() for opponent, score in row.items()} for name, row in self.against.items()
        }
        return summary


def _finite(figure: float) -> float | None:
    return figure if math.isfinite(figure) else None
