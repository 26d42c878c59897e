"""The running totals of a match."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from henka.adapters.match.game.record import FORFEITS
from henka.adapters.match.tournament.schedule import GameSet, partner

from .counted_game import CountedGame
from .effort import Effort
from .elo import estimate
from .repeats import PlayedPairs
from .sprt import Sprt

Pair = tuple[CountedGame, CountedGame]


@dataclass
class Score:
    """One side's results. The pentanomial counts finished pairs only, and no repeats."""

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
    def __init__(self, names: Sequence[str], sprt: Sprt | None = None, games: Iterable[CountedGame] = ()) -> None:
        self.names = list(names)
        self.sprt = sprt
        self.games = 0
        self.played = GameSet()
        self.totals = {name: Score() for name in names}
        self.against: dict[str, dict[str, Score]] = {name: {} for name in names}
        self.forfeits: dict[str, Counter[str]] = {name: Counter() for name in names}
        self.time_used = dict.fromkeys(names, 0.0)
        self.efforts = dict.fromkeys(names, Effort())
        self.first_player = Score()
        self.reasons: Counter[str] = Counter()
        self.unpaired: dict[int, CountedGame] = {}  # games whose partner is still to come
        self.repeated_pairs = 0
        self.repeats_in_a_row = 0
        self._pairs = PlayedPairs()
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

    def add(self, game: CountedGame) -> Pair | None:
        """Count a game of the schedule. Return the pair that it finishes, if that is new evidence."""
        self.played.add(game.game)
        self.count_game(game)
        if other := self.unpaired.pop(partner(game.game), None):
            return (other, game) if self.count_pair(other, game) else None
        self.unpaired[game.game] = game
        return None

    def count_game(self, game: CountedGame) -> None:
        self.games += 1
        self.reasons[game.reason] += 1
        half_points = game.half_points
        self.first_player.by_half_points[half_points] += 1
        for side, (name, opponent) in enumerate(((game.first, game.second), (game.second, game.first))):
            own = 2 - half_points if side else half_points
            self.time_used[name] += game.time_used[side]
            self.efforts[name] = self.efforts[name].plus(game.efforts[side])
            if not own and game.reason in FORFEITS:
                self.forfeits[name][game.reason] += 1
            if opponent not in self.against[name]:
                self.against[name][opponent] = Score()
            self.totals[name].by_half_points[own] += 1
            self.against[name][opponent].by_half_points[own] += 1

    def count_pair(self, one: CountedGame, other: CountedGame) -> bool:
        """Take two counted games with the colours swapped as a pair. Tell whether it is new evidence."""
        if not self._pairs.add(one, other):
            self.repeated_pairs += 1
            self.repeats_in_a_row += 1
            return False
        self.repeats_in_a_row, self._llr = 0, None
        self.first_player.pentanomial[one.half_points + other.half_points] += 1
        half_points = one.half_points + 2 - other.half_points
        for name, opponent, own in ((one.first, one.second, half_points), (one.second, one.first, 4 - half_points)):
            self.totals[name].pentanomial[own] += 1
            self.against[name][opponent].pentanomial[own] += 1
        return True

    def summary(self) -> dict[str, Any]:
        """Return the figures of `summary.json`."""
        summary = self.leader.figures() | {"games": self.games, "repeated_pairs": self.repeated_pairs}
        losses, draws, wins = self.first_player.by_half_points
        summary |= {"first_player": {"wins": wins, "losses": losses, "draws": draws}, "reasons": dict(self.reasons)}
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
                **self.efforts[name].figures(),
            }
            for name in self.names
        ]
        summary["crosstable"] = {
            name: {opponent: score.figures() for opponent, score in row.items()} for name, row in self.against.items()
        }
        return summary


def _finite(figure: float) -> float | None:
    return figure if math.isfinite(figure) else None
