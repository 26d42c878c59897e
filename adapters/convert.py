"""`henka convert`: writes game records in another format, or one position of each."""

import functools
import sys
from collections.abc import Iterable, Iterator
from itertools import islice

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.progress import Progress, progress_display, write_lines
from henka.adapters.common.values import whole_number
from henka.adapters.record_files import Game, Source, add_input_flags, use_utf8_on_stdout, warn_user
from henka.adapters.record_output import POSITION_FORMATS, Destination, Render, add_output_flags, target_of
from henka.engine.records.composed import last_board
from henka.engine.records.writing import format_records

__all__: list[str] = []


def _parser() -> CommandParser:
    parser = CommandParser(
        "henka convert",
        "Read game records in any format, or a match folder, and write them in another.\n"
        "KIF, KI2 and CSA hold shogi; PGN and USI lines hold every game.\n"
        "--to sfen prints each game's last position, and --to svg draws it.",
        "henka convert game.kif --to usi",
    )
    add_input_flags(parser)
    add_output_flags(parser, POSITION_FORMATS)
    parser.add_argument("--ply", metavar="N", help="with sfen or svg: the position after so many moves; 0 is the first")
    return parser


def main(argv: list[str]) -> int:
    arguments = _parser().parse_intermixed_args(argv)
    target = target_of(arguments)
    render = {"sfen": _sfens, "svg": _diagram}.get(target.format)
    if arguments.ply is not None and not render:
        raise UsageError("--ply goes with --to sfen or --to svg")
    ply = None if arguments.ply is None else whole_number("--ply", arguments.ply, 0, 10**9)
    source = Source(arguments, target.format)
    games = iter(source) if ply is None else _up_to(ply, source)
    try:
        destination = target.path and Destination(target, source, arguments.force, render)
        use_utf8_on_stdout()
        with progress_display("Converting") as progress:
            # On a terminal the games themselves show the progress.
            games = _with_progress(games, source, progress) if destination or not sys.stdout.isatty() else games
            if destination:
                destination.write(games)
            else:
                text: Render = render or functools.partial(_records, target.format)
                sys.stdout.writelines(text(games))
    except CommandError as error:
        write_lines(sys.stderr, [f"henka: error: {error}"])
        return 1
    return 1 if source.failures else 0


def _with_progress(games: Iterator[Game], source: Source, progress: Progress) -> Iterator[Game]:
    for game in games:
        yield game
        progress(source.share)


def _up_to(ply: int, source: Source) -> Iterator[Game]:
    for game in source:
        plies = game.record.plies
        if ply > len(plies):
            source.fail(f"{game.title}: --ply is {ply}, but the game has only {len(plies)}")
        else:
            game.record.plies = plies[:ply]
            yield game


def _records(format: str, games: Iterable[Game]) -> Iterator[str]:
    return format_records((game.record for game in games), format, warn_user)


def _sfens(games: Iterable[Game]) -> Iterator[str]:
    return (f"{last_board(game.record).sfen()}\n" for game in games)


def _diagram(games: Iterable[Game]) -> Iterator[str]:
    drawn = list(islice(games, 2))
    if len(drawn) > 1:
        raise UsageError("an SVG file holds one position; a folder as --out gets a file for each game")
    return (last_board(game.record).svg() for game in drawn)
