"""`henka book`."""

import sys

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
