"""One run of a match, from its settings to its last game."""

import functools
import math
from contextlib import ExitStack
from dataclasses import replace
from time import monotonic
from typing import Any

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.interruption import Interruption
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
from henka.adapters.match.output.extra_files import ExtraFiles
from henka.adapters.match.output.pgn import format_game
from henka.adapters.match.output.report import final_report, heading
from henka.adapters.match.output.summary import summary_of, warnings
from henka.adapters.match.players.builds import drop_unused
from henka.adapters.match.players.players import Players
from henka.adapters.match.stats.counted_game import CountedGame
from henka.adapters.match.stats.standings import Pair, Standings
from henka.adapters.match.storage.folder import BUILDS, OPENINGS, MatchFolder
from henka.adapters.match.storage.latest_run import LatestRun
from henka.adapters.match.storage.manifest import TUNING_MANIFEST, describe
from henka.adapters.match.tournament.engine_pool import Task, dialogue_listener
from henka.adapters.match.tournament.executors import ClusterExecutor, GameExecutor, LocalExecutor
from henka.adapters.match.tournament.runner import Runner
from henka.adapters.match.tournament.schedule import Schedule
from henka.engine.books.openings import MAX_PLIES

from .settings import FORMAT, Settings

SUMMARY_INTERVAL = 1.0  # seconds
# So many openings are drawn from the MORE10 tablebase at the outset, to be there should it go.
TABLEBASE_OPENINGS_AHEAD = 1000
# Where play could vary but does not, an SPRT without a cap would never end.
MOST_REPEATS_WITHOUT_CAP = 100
# Random openings never come round, but now and then one lies on an earlier game's way.
RANDOM_OPENINGS_IN_A_PASS = 16


class RepeatingError(CommandError):
    """More games would only repeat those that have been played."""


class Match:
    """Construction makes or reopens the match and tries every engine. All is undone when `cleanup` unwinds."""

    is_tuning = False
    _fewest_repeats = 1  # in a row, to stop on

    def __init__(
        self, settings: Settings, display: MatchDisplay, interruption: Interruption, cleanup: ExitStack
    ) -> None:
        self.standings = Standings([engine.name for engine in settings.engines], settings.sprt)
        self._display, self._interruption, self._cleanup = display, interruption, cleanup
        self._schedule = Schedule(len(settings.engines), settings.gauntlet)
        limits = {engine.name: engine.limit for engine in settings.engines}
        self._as_pgn = functools.partial(format_game, limits=limits, event=settings.event, site=settings.site)
        sweep()
        if settings.out and not self.is_tuning and (settings.out / TUNING_MANIFEST).exists():
            raise UsageError(f"{settings.out} holds a tuning run, which `henka tune` resumes")
        book = self._open_book(settings) if settings.openings.file else None
        self._extra_files = ExtraFiles(settings, book.files if book else (), self._as_pgn, cleanup)
        folder = self._folder = MatchFolder(settings.out, cleanup) if settings.out else None
        resumed = folder if folder and folder.manifest else None
        self._is_new, self._uses_table = not resumed, False
        self._run = resumed.latest_run() if resumed else LatestRun(settings.games, settings.sprt)
        self._settings = settings = self._as_it_ran(settings, folder.format if folder else FORMAT)
        self._description = describe(settings, book)
        if folder:
            folder.check_settings(self._description, settings.trusts_moved_files)
        self._openings = book or self._random_openings()
        self._log = self._extra_files.open_log(self._is_new)
        self._supervisor = cleanup.enter_context(Supervisor())
        self._players = Players(
            settings, self._supervisor, display.say, functools.partial(dialogue_listener, self._log)
        )
        self._enter_players()
        self._prepare()  # first, so that a wrong call does not bind the folder to these builds
        if folder:
            self._bind(folder)
        for line in heading(settings, self._players.identities):
            display.say(line)
        if not resumed:
            self._note_run()  # at once, for `--out` alone after a kill
        if folder:
            self._take_up(folder)
        self._extra_files.open_exports(resumed)  # only now, so that a match that cannot start destroys nothing
        if resumed:
            self._note_run()
        self._summarized = (-1, 0.0)  # after how many games, and when

    def play(self) -> None:
        executor = self._open_executor()

        def tick() -> None:
            self._display.refresh(self.standings, executor.in_play())
            games, moment = self._summarized
            if games != self.standings.games and monotonic() - moment >= SUMMARY_INTERVAL:
                self._summarize("running")

        self._interruption.defer()
        games = self._settings.games
        runner = Runner(self.standings, games, executor, self._task, self._interruption, self._most_repeats())
        finished = False
        try:
            runner.run(self._keep, tick)
            finished = not runner.has_games_left
        finally:
            executor.close(abort=not finished)
            self._summarize("finished" if finished else "stopped")
        if not finished:
            raise RepeatingError(
                "stopped, since a whole pass through the openings has repeated earlier games move for move; "
                f"a new match needs more openings{'' if self._players.can_vary else ' or a clock'}. "
                "--allow-repeats plays on"
            )

    def report(self) -> list[str]:
        return [*warnings(self.standings, self._run), *self._result()]

    def summary(self, status: str) -> dict[str, Any]:
        rules = self._settings.rules
        state = {"format": rules.format, "status": status, "variant": rules.variant}
        return state | summary_of(self.standings, self._run, self._players.identities)

    def _prepare(self) -> None:
        """For a subclass: the engines are known, and no game has been counted yet."""

    def _learn(self, pair: Pair) -> None:
        """For a subclass: take in a pair that is new evidence, of this run or an earlier one."""

    def _result(self) -> list[str]:
        return final_report(self.standings)

    def _as_it_ran(self, settings: Settings, format: int) -> Settings:
        """Before format 3 a refused option was a warning, and `-maxmoves` counted an opening's moves."""
        rules = replace(settings.rules, format=format, counts_opening=settings.rules.counts_opening or format < 3)
        was_strict = format >= 3 and not any(self._run.refusals.values())
        return replace(
            settings, rules=rules, is_strict=was_strict if settings.is_strict is None else settings.is_strict
        )

    def _note_run(self) -> None:
        refusals = {identity["name"]: identity["refusals"] for identity in self._players.identities}
        self._run = self._run.followed_by(self._settings, self.standings.games, refusals)
        if self._folder:
            self._folder.write_run(self._run)

    def _most_repeats(self) -> float:
        """Return after how many repeated pairs in a row there is nothing more to learn."""
        settings = self._settings
        if settings.allows_repeats or (self._players.can_vary and settings.games):
            return math.inf
        if isinstance(self._openings, Book):
            openings = len(self._openings)
        else:
            openings = RANDOM_OPENINGS_IN_A_PASS if settings.openings.random_plies(settings.rules.variant) else 1
        whole_pass = openings * len(self._schedule)
        return max(whole_pass, MOST_REPEATS_WITHOUT_CAP if self._players.can_vary else self._fewest_repeats)

    def _open_book(self, settings: Settings) -> Book:
        book = Book(settings.openings, settings.rules, settings.seed, lambda line: self._display.say(f"note: {line}"))
        rounds = settings.games and self._schedule.pairing(settings.games).opening
        book.check(rounds)
        if rounds and rounds > len(book):
            self._display.say(f"note: there are fewer openings ({len(book)}) than rounds, so they will be played again")
        if book.has_whole_games and settings.openings.plies is None:
            self._display.say("note: the openings are whole games; --openings plies=N plays on from their Nth ply")
        return book

    def _random_openings(self) -> RandomOpenings:
        settings, variant = self._settings, self._settings.rules.variant
        plies = settings.openings.random_plies(variant)
        if manifest := self._folder and self._folder.manifest:
            is_open = (tablebase_test(variant) or vanished_tablebase) if manifest.get("openings_by_table") else None
        elif plies > MAX_PLIES:
            raise UsageError(f"--openings plies= must be at most {MAX_PLIES} for random openings, not {plies}")
        else:
            is_open = tablebase_test(variant, settings.openings.position)
        self._uses_table = is_open is not None
        openings = RandomOpenings(settings.openings, settings.rules, settings.seed, is_open, self._interruption.check)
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
        else:
            players.create(self._cleanup.enter_context(scratch_folder()))

    def _bind(self, folder: MatchFolder) -> None:
        identities = self._players.identities
        if self._is_new:
            folder.create(self._description, identities, self._uses_table)
        drop_unused(folder.path / BUILDS, [identity.get("build", "") for identity in identities])

    def _take_up(self, folder: MatchFolder) -> None:
        """Go on from the games and the openings that the folder holds."""
        openings = self._openings

        def take(game: GameRecord, counted: CountedGame) -> None:
            played = (game.start, tuple(game.moves[: game.opening_plies]))
            if isinstance(openings, Book) and game.opening and openings.get(game.opening) != played:
                raise folder.other_match(f"its game {game.game} had another opening")
            self._count(counted)

        folder.open_games(take, self._as_pgn)
        if self.standings.games:
            self._display.say(f"Resuming after {self.standings.games} games")
        if isinstance(openings, RandomOpenings):
            first = self._schedule.pairing(next(self.standings.played.missing())).opening
            openings.keep_in(folder.path / OPENINGS, first)
            if self._uses_table:
                openings.draw_up_to(TABLEBASE_OPENINGS_AHEAD)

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
        self._count(CountedGame.of(record))
        self._display.game_finished(record, self.standings)
        self._extra_files.export(record)

    def _count(self, game: CountedGame) -> None:
        if pair := self.standings.add(game):
            self._learn(pair)

    def _summarize(self, status: str) -> None:
        self._summarized = (self.standings.games, monotonic())
        if self._folder:
            self._folder.write_summary(self.summary(status))
