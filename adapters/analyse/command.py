"""The command line of `henka analyse`."""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from typing import TYPE_CHECKING

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.interruption import Interrupted, Interruption
from henka.adapters.common.progress import progress_display, write_lines
from henka.adapters.common.values import whole_number
from henka.adapters.entrants.flags import (
    ENGINE_KEYS,
    add_engine_flags,
    files_first,
    names_a_limit,
    read_engine,
    read_timeouts,
)
from henka.adapters.entrants.searcher import EngineError, EngineSearcher
from henka.adapters.match.settings import Timeouts
from henka.adapters.record_files import Game, Source, add_input_flags, use_utf8_on_stdout, warn_user
from henka.adapters.record_output import Destination, add_output_flags, target_of
from henka.engine import InvalidPositionError, Limits
from henka.engine.errors import TablebaseError
from henka.engine.review import DEFAULT_NODES, NoScoreError, Reviewer, annotate, annotate_position
from henka.engine.variant import get_variant

from .report import Review, as_json, as_text

if TYPE_CHECKING:
    from henka.engine.games.more10.tablebase import Tablebase

DEFAULT_LINES = 3
_MAX_LINES = 100
_MAX_THREADS = 256
_MAX_DEPTH = 100


def _parser() -> CommandParser:
    parser = CommandParser(
        "henka analyse",
        "Review games: the score, the best move and the chance of winning lost, for each move.\n"
        "A position without moves gets its best lines.\n"
        "--out also writes the games with those notes, and with the better lines as variations.\n\n" + ENGINE_KEYS,
        "henka analyse game.kif --movetime 500 --out reviewed.kif",
    )
    add_input_flags(parser)
    add_output_flags(parser)
    parser.add_argument("--nodes", metavar="N", help=f"nodes for each position (default: {DEFAULT_NODES})")
    parser.add_argument("--movetime", metavar="MS", help="milliseconds for each position")
    parser.add_argument("--depth", metavar="N", help="plies for each position")
    parser.add_argument("--threads", metavar="N", help="positions searched at once (default: each core, or 1 engine)")
    parser.add_argument("--lines", metavar="N", help=f"best lines of a bare position (default: {DEFAULT_LINES})")
    parser.add_argument("--no-table", action="store_true", help="review MORE10 by search, and build no tablebase")
    parser.add_argument("--json", action="store_true", help="print a JSON object for each game, on one line")
    add_engine_flags(parser, Timeouts.silence, "wait for a silent or overdue engine")
    return parser


def main(argv: list[str]) -> int:
    arguments = _parser().parse_intermixed_args(files_first(argv))
    if arguments.to and arguments.out is None:
        raise UsageError("--to needs --out")
    target = None if arguments.out is None else target_of(arguments, default_format="pgn")
    if target and (not target.path or target.format in ("usi", "svg")):
        raise UsageError("--out needs a file or a folder, in a format that holds comments")
    if names_a_limit(arguments):
        raise UsageError("limit a review by --nodes, --depth or --movetime, and not under --engine")
    limits, threads = _limits(arguments), _count(arguments, "threads", _MAX_THREADS)
    source = Source(arguments, target and target.format)
    destination = target and Destination(target, source, arguments.force)
    use_utf8_on_stdout()
    try:
        with Interruption() as interruption, ExitStack() as cleanup:
            engines = [
                cleanup.enter_context(EngineSearcher(read_engine(arguments), read_timeouts(arguments)))
                for _ in range((threads or 1) if arguments.engine else 0)
            ]
            # An engine that is deaf to `stop` must not hold up Ctrl-C.
            reviewer = Reviewer(_suited(limits, engines), threads, engines, abort=cleanup.close)
            reviews = _Reviews(reviewer, arguments, interruption)
            games = reviews.of(source, with_nags=not target or target.format == "pgn")
            if destination:
                destination.write(reviews.all_or_none(games) if destination.replaces_a_file else games)
            else:
                for _ in games:
                    pass
        if reviews.failure:
            raise reviews.failure
    except (CommandError, NoScoreError) as error:
        write_lines(sys.stderr, [f"henka: error: {error}"])
        return 1
    except Interrupted as interrupted:
        return 128 + interrupted.number
    return 1 if source.failures else 0


def _count(arguments: argparse.Namespace, name: str, most: int) -> int | None:
    text = getattr(arguments, name)
    return None if text is None else whole_number(f"--{name}", text, 1, most)


def _limits(arguments: argparse.Namespace) -> Limits:
    return Limits(
        depth=_count(arguments, "depth", _MAX_DEPTH),
        nodes=_count(arguments, "nodes", 10**15),
        movetime=_count(arguments, "movetime", 10**9),
    )


def _suited(given: Limits, engines: list[EngineSearcher]) -> Limits:
    """Return the user's limits, or else a default that the engine takes."""
    if not engines:
        return given if any(given) else Limits(nodes=DEFAULT_NODES)
    dialect, engine = engines[0].dialect, f"engine {engines[0].name!r}"
    limits = given if any(given) else engines[0].nodes_or_time(DEFAULT_NODES)
    if cause := dialect.unsupported(limits):
        raise EngineError(f"{engine} {cause}; give --depth or --movetime in place of --nodes")
    if limits.movetime != given.movetime:
        warn_user(f"{engine} takes no limit on nodes, so it gets --movetime {limits.movetime}")
    if caveat := dialect.caveat(limits):
        warn_user(f"{engine} {caveat}")
    return limits


class _Reviews:
    """An interruption or a wrong game is kept in `failure`, so that the games already reviewed are still written."""

    def __init__(self, reviewer: Reviewer, arguments: argparse.Namespace, interruption: Interruption) -> None:
        self.failure: BaseException | None = None
        self._reviewer, self._arguments, self._interruption = reviewer, arguments, interruption
        self._line_count = _count(arguments, "lines", _MAX_LINES) or DEFAULT_LINES
        self._uses_table = not (arguments.no_table or arguments.engine)
        self._tablebases: dict[str, Tablebase] = {}

    def of(self, source: Source, with_nags: bool) -> Iterator[Game]:
        """Print each game's review, and yield the game with its notes."""
        try:
            for game in source:
                try:
                    review = self._review(game)
                except InvalidPositionError as error:
                    source.fail(f"{game.title}: no game could reach its first position: {error}")
                    continue
                report = json.dumps(as_json(game, review)) if self._arguments.json else as_text(game, review)
                record = annotate(game.record, review.judgements, with_nags=with_nags)
                with self._interruption.held():  # a game that has been shown is also written
                    print(report, flush=True)
                    yield game._replace(record=annotate_position(record, review.lines))
            self._interruption.defer()
        except (Interrupted, UsageError, EngineError, NoScoreError) as failure:
            self.failure = failure

    def all_or_none(self, games: Iterator[Game]) -> Iterator[Game]:
        """A part of the review must not take the place of a whole file."""
        yield from games
        if self.failure:
            raise self.failure

    def _review(self, game: Game) -> Review:
        variant = get_variant(game.record.variant)
        if variant.has_tablebase and self._uses_table:
            tablebase = self._tablebases.setdefault(variant.name, variant.tablebase())
            with suppress(TablebaseError):
                return self._judge(game, tablebase)
            try:
                with progress_display(f"Solving {variant.title}") as progress:
                    tablebase.build(game.record.board().root(), progress=progress, notify=warn_user)
                return self._judge(game, tablebase)
            except TablebaseError as error:
                warn_user(f"{error}; reviewing by search instead")
                self._uses_table = False
        return self._judge(game, None)

    def _judge(self, game: Game, tablebase: "Tablebase | None") -> Review:
        if not game.record.plies:
            return Review([], self._reviewer.best_lines(game.record.board(), self._line_count, tablebase))
        judgements = []
        with (
            progress_display(f"Reviewing {game.title}", steps=10 if game.total == 1 else 1) as progress,
            closing(self._reviewer.review(game.record.board(), tablebase)) as review,
        ):
            for judgement in review:
                judgements.append(judgement)
                progress(len(judgements) / len(game.record.plies))
        return Review(judgements, [])
