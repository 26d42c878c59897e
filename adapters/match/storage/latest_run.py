"""`latest-run.json`: what may change from one run of a match to the next, as it last was."""

import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from henka.adapters.match.settings import Settings
from henka.adapters.match.stats.sprt import Sprt

from .manifest import MANIFEST, blamed_on, read_json, read_summary

LATEST_RUN = "latest-run.json"
PATH_FLAGS = ("--log", "--pgnout", "--epdout")
_FORMAT = 1


class SprtChange(NamedTuple):
    games: int  # that had been played
    before: Sprt | None


@dataclass(frozen=True)
class LatestRun:
    games: int | None
    sprt: Sprt | None
    sprt_changes: tuple[SprtChange, ...] = ()
    refusals: dict[str, list[str]] = field(default_factory=dict)  # by engine
    directory: str | None = None
    # A path inside the match's folder is relative to it, so that the folder may move.
    openings_file: str | None = None
    openings_plies: int | None = None
    flags: dict[str, list[str]] = field(default_factory=dict)  # that decide no game

    def followed_by(self, settings: Settings, games_played: int, refusals: dict[str, list[str]]) -> "LatestRun":
        is_changed = games_played and settings.sprt != self.sprt
        book = settings.openings.file
        return LatestRun(
            games=settings.games,
            sprt=settings.sprt,
            sprt_changes=self.sprt_changes + ((SprtChange(games_played, self.sprt),) if is_changed else ()),
            refusals=refusals,
            directory=os.getcwd(),
            openings_file=_stored_path(book, settings.out) if book else None,
            openings_plies=settings.openings.plies if book else None,
            flags=_flags(settings),
        )

    def to_json(self) -> dict[str, Any]:
        changes = [{"games": games, "before": before and asdict(before)} for games, before in self.sprt_changes]
        return {"format": _FORMAT} | asdict(self) | {"sprt_changes": changes}

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> Self:
        return cls(
            games=content["games"],
            sprt=_sprt(content["sprt"]),
            sprt_changes=tuple(SprtChange(each["games"], _sprt(each["before"])) for each in content["sprt_changes"]),
            refusals={name: list(map(str, refusals)) for name, refusals in content["refusals"].items()},
            directory=content["directory"],
            openings_file=content["openings_file"],
            openings_plies=content["openings_plies"],
            flags={flag: list(map(str, words)) for flag, words in content["flags"].items()},
        )


def read_latest_run(folder: Path, manifest: dict[str, Any]) -> LatestRun:
    """A folder that lacks the file ran as it was created, for as many games as its summary plans."""
    if content := read_json(folder / LATEST_RUN, _FORMAT):
        with blamed_on(folder / LATEST_RUN):
            return LatestRun.from_json(content)
    games = read_summary(folder).get("games_planned")
    with blamed_on(folder / MANIFEST):
        refusals = {engine["name"]: list(engine.get("refusals", ())) for engine in manifest["engines"]}
        return LatestRun(games, _sprt(manifest["settings"].get("sprt")), refusals=refusals)


def _sprt(described: dict[str, Any] | None) -> Sprt | None:
    return Sprt(**described) if described else None


def _flags(settings: Settings) -> dict[str, list[str]]:
    timeouts = settings.timeouts
    values = {
        "--concurrency": None if settings.scheduler else settings.concurrency,
        "--encoding": settings.openings.encoding,
        "--event": settings.event,
        "--site": settings.site,
        "--ratinginterval": settings.report_interval,
        "--startup-ms": 1000 * timeouts.startup,
        "--ping-ms": 1000 * timeouts.ready,
        "--stall-ms": 1000 * timeouts.silence,
    }
    for flag, file in zip(PATH_FLAGS, (settings.log, settings.pgn, settings.epd), strict=True):
        values[flag] = _stored_path(file.path, settings.out) if file else None
    flags = {flag: [str(value)] for flag, value in values.items() if value is not None}
    return flags | ({"--allow-repeats": []} if settings.allows_repeats else {})


def _stored_path(path: Path, folder: Path | None) -> str:
    whole, home = Path(os.path.abspath(path)), os.path.abspath(folder or "")
    return str(whole.relative_to(home) if whole.is_relative_to(home) else whole)
