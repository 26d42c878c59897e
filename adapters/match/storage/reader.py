"""Reading a match folder, finished or running, without writing to it."""

import copy
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from henka.adapters.common.errors import CommandError
from henka.adapters.common.journal import Entry, parse_entry, read_entries
from henka.adapters.common.locks import is_locked
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.stats.counted_game import CountedGame
from henka.adapters.match.stats.elo import Estimate, estimate
from henka.adapters.match.stats.standings import Standings
from henka.adapters.match.tournament.schedule import GameSet

from .latest_run import LatestRun, read_latest_run
from .manifest import MANIFEST, read_manifest

GAMES = "games.jsonl"
LOCK = ".lock"


class Milestone(NamedTuple):
    """An engine's standing after so many games."""

    games: int
    rating: Estimate
    llr: float  # NaN without an SPRT


@dataclass(frozen=True)
class SavedMatch:
    folder: Path
    manifest: dict[str, Any]
    run: LatestRun
    running: bool
    games: list[CountedGame]  # in the order in which they finished
    standings: Standings
    _offsets: dict[int, int]
    _last: Entry | None

    def record(self, game: int) -> GameRecord:
        """Read the game with this number in full. Raise KeyError if there is none."""
        with (self.folder / GAMES).open("rb") as file:
            file.seek(self._offsets[game])
            return GameRecord.from_json(parse_entry(file.readline()) or {})

    def history(self, points: int = 200, engine: str | None = None) -> list[Milestone]:
        """Return an engine's Elo (by default the first's) and the LLR at up to so many even steps, ending now."""
        moments = {-(-len(self.games) * point // points) for point in range(1, points + 1)}
        standings = Standings(self.standings.names, self.standings.sprt)
        history = []
        for game in self.games:
            standings.add(game)
            if standings.games in moments:
                score = standings.leader if engine is None else standings.totals[engine]
                history.append(Milestone(standings.games, estimate(score.pentanomial), standings.llr))
        return history


def load_match(folder: Path, previous: SavedMatch | None = None) -> SavedMatch:
    """Raise `CommandError` if the folder holds no match or a damaged one.

    Given an earlier result, which is left as it is, only the games added since are read.
    """
    manifest = existing_manifest(folder)
    running = is_locked(folder / LOCK)  # asked first, so that a match seen as stopped is seen whole
    run = read_latest_run(folder, manifest)
    is_same = previous and (previous.manifest, previous.run.sprt) == (manifest, run.sprt)
    if previous and is_same and _still_holds(folder / GAMES, previous._last):
        games, offsets, last = previous.games.copy(), previous._offsets.copy(), previous._last
        standings = copy.deepcopy(previous.standings)
    else:
        games, offsets, last = [], {}, None
        standings = Standings([engine["name"] for engine in manifest["engines"]], run.sprt)
    for entry, _, game in read_games(folder, standings.names, last, copy.deepcopy(standings.played)):
        standings.add(game)
        games.append(game)
        offsets[game.game] = entry.start
        last = entry
    return SavedMatch(folder, manifest, run, running, games, standings, offsets, last)


def match_status(summary: dict[str, Any], is_running: bool, games: int) -> str:
    """A killed run leaves a summary that says `running`, and is behind the journal."""
    is_whole = summary.get("status") == "finished" or games == summary.get("games_planned")
    return "running" if is_running else "finished" if is_whole else "stopped"


def existing_manifest(folder: Path) -> dict[str, Any]:
    if manifest := read_manifest(folder):
        return manifest
    raise CommandError(f"{folder} holds no match: it has no {MANIFEST}")


def read_games(
    folder: Path, names: Collection[str], after: Entry | None = None, earlier: GameSet | None = None
) -> Iterator[tuple[Entry, GameRecord, CountedGame]]:
    """Yield the journal's games. `earlier` has the numbers of those up to `after`."""
    numbers = earlier or GameSet()
    for entry in read_entries(folder / GAMES, after):
        try:
            record = GameRecord.from_json(entry.content)
            if record.first not in names or record.second not in names:
                raise ValueError("its engines are not this match's")
            if record.game in numbers:
                raise ValueError(f"game {record.game} is there twice")
            counted = CountedGame.of(record)
        except ValueError as error:
            raise CommandError(f"{folder / GAMES}, line {entry.line}: {error}; restore or delete that line") from None
        numbers.add(record.game)
        yield entry, record, counted


def _still_holds(path: Path, entry: Entry | None) -> bool:
    if entry is None or not path.exists():
        return False
    with path.open("rb") as file:
        file.seek(entry.start)
        return parse_entry(file.readline()) == entry.content and file.tell() == entry.end
