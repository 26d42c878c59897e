"""Reading a match folder, finished or running, without writing to it."""

import fcntl
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .elo import Estimate, estimate
from .errors import MatchError
from .journal import Entry, parse_entry, read_entries
from .manifest import MANIFEST, read_manifest
from .record import GameRecord, GameResult
from .schedule import GameSet
from .sprt import Sprt
from .standings import Standings

GAMES = "games.jsonl"
LOCK = ".lock"


class Milestone(NamedTuple):
    """The first engine's standing after so many games."""

    games: int
    rating: Estimate
    llr: float  # NaN without an SPRT


@dataclass(frozen=True)
class SavedMatch:
    folder: Path
    manifest: dict[str, Any]
    running: bool
    games: list[GameResult]  # in the order in which they finished
    standings: Standings
    _offsets: dict[int, int]

    def record(self, game: int) -> GameRecord:
        """Read the game with this number in full. Raise KeyError if there is none."""
        with (self.folder / GAMES).open("rb") as file:
            file.seek(self._offsets[game])
            return GameRecord.from_json(parse_entry(file.readline()) or {})

    def history(self, points: int = 200) -> list[Milestone]:
        """Return Elo and LLR at up to so many evenly spaced moments, the last being now."""
        moments = {-(-len(self.games) * point // points) for point in range(1, points + 1)}
        standings = Standings(self.standings.names, self.standings.sprt)
        history = []
        for game in self.games:
            standings.add(game)
            if standings.games in moments:
                history.append(Milestone(standings.games, estimate(standings.leader.pentanomial), standings.llr))
        return history


def load_match(folder: Path) -> SavedMatch:
    """Raise `MatchError` if the folder holds no match or a damaged one."""
    manifest = read_manifest(folder)
    if manifest is None:
        raise MatchError(f"{folder} holds no match: it has no {MANIFEST}")
    names = [engine["name"] for engine in manifest["engines"]]
    running = _is_locked(folder / LOCK)  # asked first, so that a match seen as stopped is seen whole
    games, offsets = [], {}
    for entry, record in read_games(folder, names):
        games.append(record.without_moves())
        offsets[record.game] = entry.start
    sprt = manifest["settings"].get("sprt")
    return SavedMatch(folder, manifest, running, games, Standings(names, sprt and Sprt(**sprt), games), offsets)


def read_games(folder: Path, names: Collection[str]) -> Iterator[tuple[Entry, GameRecord]]:
    seen = GameSet()
    for entry in read_entries(folder / GAMES):
        try:
            record = GameRecord.from_json(entry.content)
            if record.first not in names or record.second not in names:
                raise ValueError("its engines are not this match's")
            if record.game in seen:
                raise ValueError(f"game {record.game} is there twice")
        except ValueError as error:
            raise MatchError(f"{folder / GAMES}, line {entry.line}: {error}; restore or delete that line") from None
        seen.add(record.game)
        yield entry, record


def _is_locked(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
