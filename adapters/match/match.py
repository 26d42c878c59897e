"""One run of a match, from its settings to its last game."""

import functools
import os
from contextlib import ExitStack
from dataclasses import replace
from time import monotonic
from typing import Any

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.interruption import Interruption
from henka.adapters.common.journal import AppendedFile
from henka.adapters.common.scratch import scratch_folder, sweep
from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.openings.book import Book
from henka.adapters.match.openings.random_openings import (
    RandomOpenings,
    tablebase_test,
    vanished_tablebase,
)
from henka.adapters.match.output.display import MatchDisplay
from henka.adapters.match.output.pgn import format_game
from henka.adapters.match.output.report import final_report, heading
from henka.adapters.match.players.builds import drop_unused
from henka.adapters.match.players.players import Players
from henka.adapters.match.stats.standings import Standings
from henka.adapters.match.storage.folder import BUILDS, OPENINGS, OWN_FILES, PGN, MatchFolder
from henka.adapters.match.storage.manifest import describe
from henka.adapters.match.tournament.engine_pool import Log, Task, dialogue_listener
from henka.adapters.match.tournament.executors import ClusterExecutor, GameExecutor, LocalExecutor
from henka.adapters.match.tournament.runner import Runner
from henka.adapters.match.tournament.schedule import Schedule
from henka.engine.books.openings import MAX_PLIES

from .settings import OutputFile, Settings

SUMMARY_INTERVAL = 1.0  # seconds
# So many openings are drawn from the MORE10 table at the outset, to be there should the table go.
TABLEBASE_OPENINGS_AHEAD = 1000


class Match:
    """Construction makes or reopens the match and tries every engine. All is undone when `cleanup` unwinds."""

    def __init__(
        self, settings: Settings, display: MatchDisplay, interruption: Interruption, cleanup: ExitStack
    ) -> None:
        self.standings = Standings([engine.name for engine in settings.engines], settings.sprt)
        self._display, self._interruption, self._cleanup = display, interruption, cleanup
        self._schedule = Schedule(len(settings.engines), settings.gauntlet)
        self._as_pgn = functools.partial(
            format_game,
            limits={engine.name: engine.limit for engine in settings.engines},
            event=settings.event,
            site=settings.site,
        )
        sweep()
        book = self._open_book(settings) if settings.openings.file else None
        folder = self._folder = MatchFolder(settings.out, cleanup) if settings.out else None
        if folder:
            settings = replace(settings, rules=replace(settings.rules, format=folder.format))
        self._settings, self._description = settings, describe(settings, book)
        if folder:
            folder.check_settings(self._description, settings.trusts_moved_files)
        self._is_new = not (folder and folder.manifest)
        self._uses_table = False
        self._openings = book or self._random_openings()
        log_file = self._open_extra_file("--log", settings.log)
        self._begin_afresh(settings.log)
        self._log: Log | None = log_file.write if log_file else None
        is_own_pgn = settings.out and settings.pgn and settings.pgn.path.resolve() == (settings.out / PGN).resolve()
        pgn = None if is_own_pgn else settings.pgn
        self._pgn_files = list(filter(None, [self._open_extra_file("--pgnout", pgn)]))
        self._supervisor = cleanup.enter_context(Supervisor())
        self._players = Players(
            settings, self._supervisor, display.say, functools.partial(dialogue_listener, self._log)
        )
        self._enter_players()
        self._begin_afresh(pgn)  # only now, so that a match that cannot start destroys nothing
        for line in heading(settings, self._players.identities):
            display.say(line)
        if folder:
            self._take_up(folder)
        self._summarized = (-1, 0.0)  # after how many games, and when

    def play(self) -> None:
        executor = self._open_executor()

        def tick() -> None:
            self._display.refresh(self.standings, executor.in_play())
            games, moment = self._summarized
            if games != self.standings.games and monotonic() - moment >= SUMMARY_INTERVAL:
                self._summarize("running")

        self._interruption.defer()
        runner = Runner(self.standings, self._settings.games, executor, self._task, self._interruption)
        finished = False
        try:
            runner.run(self._keep, tick)
            finished = True
        finally:
            executor.close(abort=not finished)
            self._summarize("finished" if finished else "stopped")

    def report(self) -> list[str]:
        return final_report(self.standings)

    def summary(self, status: str) -> dict[str, Any]:
        rules, figures = self._settings.rules, self.standings.summary()
        for engine, identity in zip(figures["engines"], self._players.identities, strict=True):
            engine |= {"commit": identity.get("commit"), "bench": identity.get("bench")}
        summary = {"format": rules.format, "status": status, "variant": rules.variant}
        return summary | {"games_planned": self._settings.games} | figures

    def _open_book(self, settings: Settings) -> Book:
        book = Book(settings.openings, settings.rules, settings.seed)
        rounds = settings.games and self._schedule.pairing(settings.games).opening
        book.check(rounds)
        if rounds and rounds > len(book):
            self._display.say(f"note: there are fewer openings ({len(book)}) than rounds, so they will be played again")
        if book.has_whole_games and settings.openings.plies is None:
            self._display.say("note: the openings are whole games; --openings plies=N plays on from their Nth ply")
        return book

    def _random_openings(self) -> RandomOpenings:
        variant, plies = self._settings.rules.variant, self._description["openings"]["plies"]
        if manifest := self._folder and self._folder.manifest:
            is_open = (tablebase_test(variant) or vanished_tablebase) if manifest.get("openings_by_table") else None
        elif plies > MAX_PLIES:
            raise UsageError(f"--openings plies= must be at most {MAX_PLIES} for random openings, not {plies}")
        else:
            is_open = tablebase_test(variant)
        self._uses_table = is_open is not None
        openings = RandomOpenings(variant, self._settings.seed, plies, is_open, self._interruption.check)
        try:
            openings.draw_up_to(1 if self._is_new else 0)
        except CommandError as error:
            raise UsageError(f"--openings plies={plies}: {error}") from None
        return openings

    def _enter_players(self) -> None:
        folder, players = self._folder, self._players
        if folder and folder.manifest:
            players.resume(folder.manifest["engines"], folder.path / BUILDS)
        elif folder:
            with scratch_folder() as scratch:
                players.create(scratch)
                players.keep(folder.path.absolute() / BUILDS)
            folder.create(self._description, players.identities, self._uses_table)
        else:
            players.create(self._cleanup.enter_context(scratch_folder()))
        if folder:
            drop_unused(folder.path / BUILDS, [identity.get("build", "") for identity in players.identities])

    def _take_up(self, folder: MatchFolder) -> None:
        """Go on from the games and the openings that the folder holds."""
        openings = self._openings

        def check_opening(game: GameRecord) -> None:
            played = (game.start, tuple(game.moves[: game.opening_plies]))
            if isinstance(openings, Book) and game.opening and openings.get(game.opening) != played:
                raise folder.other_match(f"its game {game.game} had another opening")

        folder.open_games(self.standings, self._as_pgn, check_opening)
        self._pgn_files.append(folder.pgn)
        if self.standings.games:
            self._display.say(f"Resuming after {self.standings.games} games")
        if isinstance(openings, RandomOpenings):
            first = self._schedule.pairing(next(self.standings.played.missing())).opening
            openings.keep_in(folder.path / OPENINGS, first)
            if self._uses_table:
                openings.draw_up_to(TABLEBASE_OPENINGS_AHEAD)

    def _open_extra_file(self, flag: str, file: OutputFile | None) -> AppendedFile | None:
        if file is None:
            return None
        path, out, book = file.path, self._settings.out, self._settings.openings.file
        if out and path.resolve() in [(out / name).resolve() for name in OWN_FILES]:
            raise UsageError(f"{flag} {path} is one of the match's own files")
        if book and path.resolve() == book.resolve():
            raise UsageError(f"{flag} {path} is the file of openings")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            return self._cleanup.enter_context(AppendedFile(path))
        except OSError as error:
            raise UsageError(f"cannot write {flag} {path}: {error.strerror}") from None

    def _begin_afresh(self, file: OutputFile | None) -> None:
        if file and not file.appends and self._is_new and file.path.is_file():
            os.truncate(file.path, 0)

    def _open_executor(self) -> GameExecutor:
        settings = self._settings
        if settings.scheduler is not None:
            return ClusterExecutor(settings.scheduler, settings.concurrency, self._log, self._display.say)
        return LocalExecutor(settings.concurrency or 1, self._supervisor, self._log)

    def _task(self, game: int) -> Task:
        pairing, players = self._schedule.pairing(game), self._players.entered
        try:
            opening = self._openings.get(pairing.opening)
        except UsageError as error:  # too late to call it a wrong call: there are games to report
            raise CommandError(str(error)) from None
        return Task(
            game=game,
            players=(players[pairing.first], players[pairing.second]),
            opening=opening,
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
        if self._folder:
            self._folder.write_summary(self.summary(status))
