"""`henka book`."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError, describe_os_error
from henka.adapters.common.interruption import Interrupted, Interruption
from henka.adapters.common.progress import write_lines
from henka.engine.books.openings import OpeningsError
from henka.engine.errors import TablebaseError

from .flags import book_parser, make_parser, openings_parser
from .make import make_book
from .openings import print_openings

__all__: list[str] = []


def main(argv: list[str]) -> int:
    # `henka-shogi book make` arrives with the game first.
    game = argv[:2] if argv[:1] == ["--variant"] else []
    job, *rest = argv[len(game) :] or [""]
    if job not in ("openings", "make"):
        book_parser().parse_known_args(argv)
        raise UsageError("henka book needs `openings` or `make`" + (f", not {job!r}" if job else ""))
    flags = (make_parser() if job == "make" else openings_parser()).parse_intermixed_args(game + rest)
    try:
        _settle_out(flags)
        with Interruption() as interruption:
            return make_book(flags) if job == "make" else print_openings(flags, interruption.check)
    except Interrupted as signal:
        resumes = job == "make" and not flags.files
        write_lines(sys.stderr, [f"henka: stopped by {signal}" + ("; the same command resumes" if resumes else "")])
        return 128 + signal.number
    except BrokenPipeError:
        raise
    except (CommandError, OpeningsError, TablebaseError) as error:
        cause = str(error)
    except OSError as error:
        cause = describe_os_error(error)
    except MemoryError:
        cause = "out of memory"
    write_lines(sys.stderr, [f"henka: error: {cause}"])
    return 1


def _settle_out(flags: Namespace) -> None:
    """Refuse now what could not be written after the work."""
    if flags.out is None:
        return
    flags.out = Path(os.path.expanduser(flags.out))
    if flags.out.exists() and not flags.out.is_file():
        raise UsageError(f"--out must name a file, and {flags.out} is not one")
    try:
        flags.out.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {flags.out}: {describe_os_error(error)}") from None
    if not os.access(flags.out.parent, os.W_OK):
        raise UsageError(f"cannot write {flags.out}: its folder is read-only")
