"""One run of a match, from its settings to its last game."""

import functools
import tempfile
from contextlib import ExitStack
from pathlib import Path
from time import monotonic

from henka.adapters.arguments import UsageError

from .arena import Log, Task, dialogue_listener
from .cluster import ClusterVenue
from .display import PlainDisplay
from .folder import BUILDS, OPENINGS, OWN_FILES, PGN, MatchFolder
from .interruption import Interruption
from .journal import AppendedFile
from .lineup import Lineup
from .manifest import describe
from .openings import Book
from .pgn import format_game
from .random_openings import PositionTest, RandomOpenings, table_test, vanished_table
from .record import GameRecord
from .report import heading
from .runner import Runner
from .schedule import Schedule
from .settings import Settings
from .standings import Standings
from .supervisor import Supervisor
from .venues import LocalVenue, Venue

SUMMARY_INTERVAL = 1.0  # seconds
# So many openings are drawn from the MORE10 table at the outset, to be there should the table go.
TABLE_OPENINGS_AHEAD = 1000


class Match:
    """Construction makes or reopens the match and tries every engine. All is undone when `cleanup` unwinds."""

    def __init__(self, settings: Settings, display: PlainDisplay, cleanup: ExitStack) -> None:
        self.standings = Standings([engine.name for engine in settings.engines], settings.sprt)
        self._settings, self._display, self._cleanup = settings, display, cleanup
        self._schedule = Schedule(len(settings.engines), settings.gauntlet)
        self._as_pgn = functools.partial(
            format_game,
            limits={engine.name: engine.limit for engine in settings.engines},
            event=settings.event,
            site=settings.site,
        )
        book = Book(settings.openings, settings.rules, settings.seed) if settings.openings.file else None
        self._description = describe(settings, book)
        self._folder = MatchFolder(settings.out, cleanup) if settings.out else None
        if self._folder:
            self._folder.check_settings(self._description)
        log_file = self._open_extra_file("--log", settings.log)
        self._log: Log | None = log_file.write if log_file else None
        is_own_pgn = settings.out and settings.pgn and settings.pgn.resolve() == (settings.out / PGN).resolve()
        self._pgn_files = [] if is_own_pgn else list(filter(None, [self._open_extra_file("--pgnout", settings.pgn)]))
        self._supervisor = cleanup.enter_context(Supervisor())
        self._lineup = Lineup(settings, self._supervisor, display.say, functools.partial(dialogue_listener, self._log))
        is_open = self._create_or_resume(random_openings=book is None)
        for line in heading(settings, self._lineup.identities):
            display.say(line)
        if self._folder:
            self._folder.open_games(self.standings, self._as_pgn)
            self._pgn_files.append(self._folder.pgn)
            if self.standings.games:
                display.say(f"Resuming after {self.standings.games} games")
        self._openings = book or self._random_openings(is_open)
        if book and settings.games and self._schedule.fixture(settings.games).opening > len(book):
            display.say(f"note: there are fewer openings ({len(book)}) than rounds, so they will be played again")
        self._summarized = (-1, 0.0)  # after how many games, and when

    def play(self, interruption: Interruption) -> None:
        venue = self._open_venue()

        def tick() -> None:
            self._display.refresh(self.standings, venue.in_play())
            games, moment = self._summarized
            if games != self.standings.games and monotonic() - moment >= SUMMARY_INTERVAL:
                self._summarize("running")

        interruption.defer()
        finished = False
        try:
            Runner(self.standings, self._settings.games, venue, self._task, interruption).run(self._keep, tick)
            finished = True
        finally:
            venue.close(abort=not finished)
            self._summarize("finished" if finished else "stopped")

    def _create_or_resume(self, random_openings: bool) -> PositionTest | None:
        """Settle the lineup, and return the table's test if the openings are to pass it."""
        folder, lineup, variant = self._folder, self._lineup, self._settings.rules.variant
        if folder and folder.manifest:
            lineup.resume(folder.manifest["engines"], folder.path / BUILDS)
            return (table_test(variant) or vanished_table) if folder.manifest.get("openings_by_table") else None
        scratch = tempfile.TemporaryDirectory(prefix="henka-match-")
        lineup.create(Path(self._cleanup.enter_context(scratch)))
        is_open = table_test(variant) if random_openings else None
        if folder:
            lineup.keep(folder.path.absolute() / BUILDS)
            scratch.cleanup()
            folder.create(self._description, lineup.identities, openings_by_table=is_open is not None)
        return is_open

    def _random_openings(self, is_open: PositionTest | None) -> RandomOpenings:
        settings = self._settings
        openings = RandomOpenings(
            settings.rules.variant,
            settings.seed,
            self._description["openings"]["plies"],
            is_open,
            path=self._folder.path / OPENINGS if self._folder else None,
            first=self._schedule.fixture(next(self.standings.played.missing())).opening,
        )
        if is_open and self._folder:
            openings.draw_up_to(TABLE_OPENINGS_AHEAD)
        return openings

    def _open_extra_file(self, flag: str, path: Path | None) -> AppendedFile | None:
        if path is None:
            return None
        out = self._settings.out
        if out and path.resolve() in [(out / name).resolve() for name in OWN_FILES]:
            raise UsageError(f"{flag} {path} is one of the match's own files")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            return self._cleanup.enter_context(AppendedFile(path))
        except OSError as error:
            raise UsageError(f"cannot write {flag} {path}: {error.strerror}") from None

    def _open_venue(self) -> Venue:
        settings = self._settings
        if settings.scheduler is not None:
            return ClusterVenue(settings.scheduler, settings.concurrency, self._log, self._display.say)
        return LocalVenue(settings.concurrency or 1, self._supervisor, self._log)

    def _task(self, game: int) -> Task:
        fixture, players = self._schedule.fixture(game), self._lineup.players
        return Task(
            game=game,
            players=(players[fixture.first], players[fixture.second]),
            opening=self._openings.get(fixture.opening),
            opening_number=fixture.opening,
            rules=self._settings.rules,
            timeouts=self._settings.timeouts,
        )

    def _keep(self, record: GameRecord) -> None:
        if self._folder:
            self._folder.append(record)
        self.standings.add(record)
        self._display.game_finished(record, self.standings)
        if self._pgn_files:
            text = self._as_pgn(record)
            for file in self._pgn_files:
                file.write(text)

    def _summarize(self, status: str) -> None:
        self._summarized = (self.standings.games, monotonic())
        if not self._folder:
            return
        summary = {"status": status, "variant": self._settings.rules.variant, "games_planned": self._settings.games}
        figures = self.standings.summary()
        for engine, identity in zip(figures["engines"], self._lineup.identities, strict=True):
            engine |= {"commit": identity.get("commit"), "bench": identity.get("bench")}
        self._folder.write_summary(summary | figures)
