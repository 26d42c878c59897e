"""`henka convert`: writes game records in another format."""

import sys
from collections.abc import Iterator

from henka.adapters.common.arguments import CommandParser
from henka.adapters.common.errors import CommandError
from henka.adapters.common.progress import Progress, progress_display, write_lines
from henka.adapters.record_files import (
    Destination,
    Game,
    Source,
    add_arguments,
    target_of,
    use_utf8_on_stdout,
    warn_user,
)
from henka.engine.records.writing import format_records

__all__: list[str] = []


def _parser() -> CommandParser:
    parser = CommandParser(
        "henka convert",
        "Read game records in any format, or a match folder, and write them in another.\n"
        "KIF, KI2 and CSA hold shogi; PGN and USI lines hold every game.",
        "henka convert game.kif --to usi",
    )
    add_arguments(parser)
    return parser


def main(argv: list[str]) -> int:
    arguments = _parser().parse_intermixed_args(argv)
    target = target_of(arguments)
    source = Source(arguments, target)
    try:
        if target.path:
            destination = Destination(target, source, arguments.force)
            with progress_display("Converting") as progress:
                destination.write(_with_progress(source, progress))
        else:
            use_utf8_on_stdout()
            with progress_display("Converting") as progress:
                # On a terminal the games themselves show the progress.
                games = source if sys.stdout.isatty() else _with_progress(source, progress)
                sys.stdout.writelines(format_records((game.record for game in games), target.format, warn_user))
    except CommandError as error:
        write_lines(sys.stderr, [f"henka: error: {error}"])
        return 1
    return 1 if source.failures else 0


def _with_progress(source: Source, progress: Progress) -> Iterator[Game]:
    for game in source:
        yield game
        progress(source.share)
