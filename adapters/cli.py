"""The `henka` command. Each subcommand is imported only when it is asked for, so that the engine starts quickly."""

import errno
import importlib
import io
import os
import sys
from typing import NoReturn

from henka.engine.variant import DEFAULT_VARIANT, VARIANTS
from henka.engine.version import full_name

from .daemon import serve

_COMMANDS = {
    "analyse": ("henka.adapters.analyse", "review games: the score, best move and mistakes, move by move"),
    "bench": ("henka.adapters.bench", "search fixed positions; the node count is the build's signature"),
    "book": ("henka.adapters.book.command", "make balanced openings for matches, or a book for the engine"),
    "check": ("henka.adapters.check.command", "test any engine against its protocol and our rules"),
    "connect": ("henka.adapters.connect.command", "play on a CSA server, such as floodgate"),
    "convert": ("henka.adapters.convert", "write game records as KIF, KI2, CSA, PGN or USI lines"),
    "match": ("henka.adapters.match.cli.command", "referee games between engines"),
    "play": ("henka.adapters.web.command", "play, analyse and watch matches on a board in the browser"),
    "report": ("henka.adapters.report.command", "report on finished or running matches, without playing"),
    "solve": ("henka.adapters.solve", "build the MORE10 tablebase, or look a position up in it"),
    "suite": ("henka.adapters.suite.command", "run test positions: EPD's bm, am and dm, and perft counts"),
    "train": ("henka.adapters.train.command", "learn an evaluation network from self-play"),
    "tune": ("henka.adapters.tune.command", "tune an engine's options by SPSA"),
}
_DESCRIPTION = """\
An engine for Bario Shogi, MORE10 and shogi. With no command it speaks USI, UCI, UGI or
XBoard's protocol on stdin and stdout, whichever greets it first.

commands (each has its own --help):
"""


def main() -> NoReturn:
    _run(DEFAULT_VARIANT)


def bario() -> NoReturn:
    _run("bario", is_launcher=True)


def more10() -> NoReturn:
    _run("more10", is_launcher=True)


def shogi() -> NoReturn:
    _run("shogi", is_launcher=True)


def _run(variant: str, *, is_launcher: bool = False) -> NoReturn:
    arguments = sys.argv[1:]
    # The two calls that managers make do without argparse, which takes as long to import as the engine.
    if not arguments:
        serve(variant)
    if len(arguments) == 2 and arguments[0] == "--variant" and arguments[1] in VARIANTS:
        serve(arguments[1])

    from henka.adapters.common.arguments import UsageError
    from henka.adapters.common.errors import describe_os_error

    _write_utf_8()
    try:
        status = _dispatch(arguments, variant, is_launcher)
        sys.stdout.flush()
    except UsageError as fault:
        print("henka: error:", " ".join(str(fault).splitlines()), file=sys.stderr)
        status = 2
    except KeyboardInterrupt:
        status = 130
    except OSError as fault:
        # Windows tells of a closed stdout as an invalid argument.
        if isinstance(fault, BrokenPipeError) or (
            os.name == "nt" and fault.errno == errno.EINVAL and fault.filename is None
        ):
            os._exit(0)
        print("henka: error:", describe_os_error(fault), file=sys.stderr)
        status = 1
    sys.exit(status)


def _write_utf_8() -> None:
    """On Windows a redirected stream has a legacy code page, which lacks most characters."""
    for stream in (sys.stdout, sys.stderr):
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _dispatch(arguments: list[str], variant: str, is_launcher: bool) -> int:
    from henka.adapters.common.arguments import CommandParser, UsageError

    chosen = ["--variant", variant] if is_launcher else []
    if arguments[0] == "--variant" and len(arguments) > 2 and arguments[2] in _COMMANDS:
        chosen, arguments = arguments[:2], arguments[2:]
    if arguments[0] in _COMMANDS:
        if arguments[0] == "solve":
            chosen = []
        status: int = importlib.import_module(_COMMANDS[arguments[0]][0]).main(chosen + arguments[1:])
        return status
    if not arguments[0].startswith("-"):
        raise UsageError(f"unknown command {arguments[0]!r}: choose from {', '.join(_COMMANDS)}")

    commands = "\n".join(f"  {name:7} {summary}" for name, (_, summary) in _COMMANDS.items())
    example = "printf 'position startpos\\ngo depth 8\\n' | henka --variant shogi"
    parser = CommandParser("henka", _DESCRIPTION + commands, example)
    parser.add_argument("--variant", choices=VARIANTS, default=variant, help="the game (default: %(default)s)")
    parser.add_argument("--version", action="version", version=full_name())
    parser.add_argument("--strict", action="store_true", help="exit with status 1 at the first refused command")
    chosen_flags = parser.parse_args(arguments)
    serve(chosen_flags.variant, is_strict=chosen_flags.strict)


if __name__ == "__main__":
    main()
