"""The folder of `--out`. `games.jsonl` is the truth; the summary and the PGN can always be made from it again."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.journal import AppendedFile, Journal, replace_file
from henka.adapters.common.locks import InUseError, hold_lock
from henka.adapters.common.output import TRAINING_MANIFEST
from henka.adapters.common.system import sync_folder
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.output.pgn import count_games
from henka.adapters.match.settings import FORMAT
from henka.adapters.match.stats.counted_game import CountedGame
from henka.engine.version import __version__

from .latest_run import LATEST_RUN, LatestRun, read_latest_run
from .manifest import MANIFEST, SUMMARY as SUMMARY, binding_difference, read_manifest
from .reader import GAMES, LOCK, read_games

PGN = "games.pgn"
OPENINGS = "openings.jsonl"
BUILDS = "builds"
OWN_FILES = (MANIFEST, LATEST_RUN, GAMES, SUMMARY, PGN, OPENINGS)
_Text = TypeVar("_Text")


class MatchFolder:
    """Holds the folder's lock, and its open files, until `cleanup` unwinds."""

    def __init__(self, path: Path, cleanup: ExitStack) -> None:
        self.path = path
        self._cleanup = cleanup
        try:
            cleanup.enter_context(hold_lock(path / LOCK))
        except InUseError:
            raise UsageError(f"{path} is in use by another henka match") from None
        except OSError as error:
            cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise UsageError(f"cannot use --out {path}: {cause}") from None
        self.manifest = read_manifest(path)
        for name in (*OWN_FILES, TRAINING_MANIFEST):  # a match would clear away a training run's build
            if self.manifest is None and (path / name).exists():
                raise UsageError(f"{path} holds a {name} but no {MANIFEST}; choose another --out")

    @property
    def format(self) -> int:
        return int(self.manifest["format"]) if self.manifest else FORMAT

    def latest_run(self) -> LatestRun:
        assert self.manifest
        return read_latest_run(self.path, self.manifest)

    def check_settings(self, settings: dict[str, Any], trusts_moved_files: bool) -> None:
        if self.manifest and (difference := binding_difference(self.manifest, settings, trusts_moved_files)):
            raise self.other_match(difference)

    def other_match(self, difference: str) -> UsageError:
        advice = "give --out alone to go on with those, or choose another --out for a new match"
        return UsageError(f"{self.path} holds a match with other settings ({difference}); {advice}")

    def create(self, settings: dict[str, Any], engines: list[dict[str, Any]], openings_by_table: bool) -> None:
        self.manifest = {
            "format": FORMAT,
            "henka": __version__,
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
            "engines": engines,
            "openings_by_table": openings_by_table,
            "settings": settings,
        }
        self._write_json(MANIFEST, self.manifest)
        sync_folder(self.path)

    def open_games(self, take: Callable[[GameRecord, CountedGame], None], as_pgn: Callable[[GameRecord], str]) -> None:
        """Hand over the games played so far, and make ready for more."""
        intact = games = 0
        for entry, record, counted in read_games(self.path, self._names()):
            take(record, counted)
            intact, games = entry.end, games + 1
        self._journal = self._cleanup.enter_context(Journal(self.path / GAMES, intact))
        if count_games(self.path / PGN) != games:
            replace_file(self.path / PGN, self.spelled(as_pgn))
        self._pgn, self._as_pgn = self._cleanup.enter_context(AppendedFile(self.path / PGN)), as_pgn

    def append(self, record: GameRecord) -> None:
        self._journal.append(record.to_json())
        self._pgn.write(self._as_pgn(record))

    def spelled(self, spell: Callable[[GameRecord], _Text]) -> Iterator[_Text]:
        """Yield what a function makes of each game. One that it cannot take is named by its line."""
        for entry, record, _ in read_games(self.path, self._names()):
            try:
                yield spell(record)
            except (ValueError, TypeError, LookupError) as error:
                raise CommandError(f"{self.path / GAMES}, line {entry.line}: {error}") from None

    def write_summary(self, summary: dict[str, Any]) -> None:
        self._write_json(SUMMARY, summary)

    def write_run(self, run: LatestRun) -> None:
        self._write_json(LATEST_RUN, run.to_json())

    def _write_json(self, name: str, content: dict[str, Any]) -> None:
        replace_file(self.path / name, [json.dumps(content, indent=2, allow_nan=False), "\n"])

    def _names(self) -> list[str]:
        assert self.manifest
        return [engine["name"] for engine in self.manifest["engines"]]
