"""One run of a match, from its settings to its last game."""

import functools
import tempfile
from contextlib import ExitStack
from pathlib import Path
from time import monotonic

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.interruption import Interruption
from henka.adapters.common.journal import AppendedFile
from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.openings.book import Book
from henka.adapters.match.openings.random_openings import (
    PositionTest,
    RandomOpenings,
    tablebase_test,
    vanished_tablebase,
)
from henka.adapters.match.output.display import MatchDisplay
from henka.adapters.match.output.pgn import format_game
from henka.adapters.match.output.report import heading
from henka.adapters.match.players.players import Players
from henka.adapters.match.stats.standings import Standings
from henka.adapters.match.storage.folder import BUILDS, OPENINGS, OWN_FILES, PGN, MatchFolder
from henka.adapters.match.storage.manifest import describe
from henka.adapters.match.tournament.engine_pool import Log, Task, dialogue_listener
from henka.adapters.match.tournament.executors import ClusterExecutor, GameExecutor, LocalExecutor
from henka.adapters.match.tournament.runner import Runner
from henka.adapters.match.tournament.schedule import Schedule

from .settings import Settings

SUMMARY_INTERVAL = 1.0  # seconds
# So many openings are drawn from the MORE10 table at the outset, to be there should the table go.
TABLEBASE_OPENINGS_AHEAD = 1000


class Match:
    """Construction makes or reopens the match and tries every engine. All is undone when `cleanup` unwinds."""

    def __init__(self, settings: Settings, display: MatchDisplay, cleanup: ExitStack) -> None:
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
        self._players = Players(
            settings, self._supervisor, display.say, functools.partial(dialogue_listener, self._log)
        )
        is_open = self._create_or_resume(random_openings=book is None)
        for line in heading(settings, self._players.identities):
            display.say(line)
        if self._folder:
            self._folder.open_games(self.standings, self._as_pgn)
            self._pgn_files.append(self._folder.pgn)
            if self.standings.games:
                display.say(f"Resuming after {self.standings.games} games")
        self._openings = book or self._random_openings(is_open)
        if book and settings.games and self._schedule.pairing(settings.games).opening > len(book):
            display.say(f"note: there are fewer openings ({len(book)}) than rounds, so they will be played again")
        self._summarized = (-1, 0.0)  # after how many games, and when

    def play(self, interruption: Interruption) -> None:
        executor = self._open_executor()

        def tick() -> None:
            self._display.refresh(self.standings, executor.in_play())
            games, moment = self._summarized
            if games != self.standings.games and monotonic() - moment >= SUMMARY_INTERVAL:
                self._summarize("running")

        interruption.defer()
        finished = False
        try:
            Runner(self.standings, self._settings.games, executor, self._task, interruption).run(self._keep, tick)
            finished = True
        finally:
            executor.close(abort=not finished)
            self._summarize("finished" if finished else "stopped")

    def _create_or_resume(self, random_openings: bool) -> PositionTest | None:
        """Settle the players, and return the table's test if the openings are to pass it."""
        folder, players, variant = self._folder, self._players, self._settings.rules.variant
        if folder and folder.manifest:
            players.resume(folder.manifest["engines"], folder.path / BUILDS)
            return (tablebase_test(variant) or vanished_tablebase) if folder.manifest.get("openings_by_table") else None
        # Windows may not yet have let go of the files of an engine that was just killed.
        scratch = tempfile.TemporaryDirectory(prefix="henka-match-", ignore_cleanup_errors=True)
        players.create(Path(self._cleanup.enter_context(scratch)))
        is_open = tablebase_test(variant) if random_openings else None
        if folder:
            players.keep(folder.path.absolute() / BUILDS)
            scratch.cleanup()
            folder.create(self._description, players.identities, openings_by_table=is_open is not None)
        return is_open

    def _random_openings(self, is_open: PositionTest | None) -> RandomOpenings:
        settings = self._settings
        openings = RandomOpenings(
            settings.rules.variant,
            settings.seed,
            self._description["openings"]["plies"],
            is_open,
            path=self._folder.path / OPENINGS if self._folder else None,
            first=self._schedule.pairing(next(self.standings.played.missing())).opening,
        )
        if is_open and self._folder:
            openings.draw_up_to(TABLEBASE_OPENINGS_AHEAD)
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

    def _open_executor(self) -> GameExecutor:
        settings = self._settings
        if settings.scheduler is not None:
            return ClusterExecutor(settings.scheduler, settings.concurrency, self._log, self._display.say)
        return LocalExecutor(settings.concurrency or 1, self._supervisor, self._log)

    def _task(self, game: int) -> Task:
        pairing, players = self._schedule.pairing(game), self._players.entered
        return Task(
            game=game,
            players=(players[pairing.first], players[pairing.second]),
            opening=self._openings.get(pairing.opening),
            opening_number=pairing.opening,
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
        for engine, identity in zip(figures["engines"], self._players.identities, strict=True):
            engine |= {"commit": identity.get("commit"), "bench": identity.get("bench")}
        self._folder.write_summary(summary | figures)
