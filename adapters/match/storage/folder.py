"""The folder of `--out`. `games.jsonl` is the truth; the summary and the PGN can always be made from it again."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.journal import AppendedFile, Journal, replace_file
from henka.adapters.common.locks import InUseError, hold_lock
from henka.adapters.common.system import sync_folder
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.output.pgn import count_games
from henka.adapters.match.settings import FORMAT
from henka.adapters.match.stats.standings import Standings
from henka.engine.version import __version__

from .manifest import MANIFEST, first_difference, read_manifest, recorded_settings
from .reader import GAMES, LOCK, read_games

SUMMARY = "summary.json"
PGN = "games.pgn"
OPENINGS = "openings.jsonl"
BUILDS = "builds"
OWN_FILES = (MANIFEST, GAMES, SUMMARY, PGN, OPENINGS)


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
        for name in OWN_FILES:
            if self.manifest is None and (path / name).exists():
                raise UsageError(f"{path} holds a {name} but no {MANIFEST}; choose another --out")

    @property
    def format(self) -> int:
        return int(self.manifest["format"]) if self.manifest else FORMAT

    def check_settings(self, settings: dict[str, Any], trusts_moved_files: bool) -> None:
        recorded = recorded_settings(self.manifest, settings, trusts_moved_files) if self.manifest else settings
        if difference := first_difference(recorded, settings):
            raise self.other_match(difference)

    def other_match(self, difference: str) -> UsageError:
        advice = "repeat them to go on, or choose another --out for a new match"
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

    def open_games(
        self, standings: Standings, as_pgn: Callable[[GameRecord], str], check: Callable[[GameRecord], None]
    ) -> None:
        """Check the games played so far, add them to the standings, and make ready for more."""
        intact = 0
        for entry, record in read_games(self.path, standings):
            check(record)
            intact = entry.end
        self._journal = self._cleanup.enter_context(Journal(self.path / GAMES, intact))
        if count_games(self.path / PGN) != standings.games:
            replace_file(self.path / PGN, self._all_as_pgn(standings.names, as_pgn))
        self.pgn = self._cleanup.enter_context(AppendedFile(self.path / PGN))

    def append(self, record: GameRecord) -> None:
        self._journal.append(record.to_json())

    def write_summary(self, summary: dict[str, Any]) -> None:
        self._write_json(SUMMARY, summary)

    def _write_json(self, name: str, content: dict[str, Any]) -> None:
        replace_file(self.path / name, [json.dumps(content, indent=2, allow_nan=False), "\n"])

    def _all_as_pgn(self, names: list[str], as_pgn: Callable[[GameRecord], str]) -> Iterator[str]:
        for entry, record in read_games(self.path, Standings(names)):
            try:
                yield as_pgn(record)
            except (ValueError, TypeError, LookupError) as error:
                raise CommandError(f"{self.path / GAMES}, line {entry.line}: {error}") from None
