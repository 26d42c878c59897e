"""The command lines of `henka book`."""

from functools import partial

from henka.adapters.common.arguments import CommandParser
from henka.adapters.common.output import add_force_flag
from henka.adapters.common.record_paths import add_encoding_flag
from henka.adapters.common.values import out_path, whole_number
from henka.engine.books.openings import DEFAULT_NODES, MAX_PLIES
from henka.engine.variant import DEFAULT_VARIANT, VARIANTS

DEFAULT_COUNT = 100
SEARCH_DEFAULTS = {"positions": 1000, "nodes": 200_000, "margin": 100}

_DESCRIPTION = """\
Openings for matches, and books for the engine. Each has its own --help:
  henka book openings    print balanced, distinct openings for any tournament manager
  henka book make        build a book for the option BookFile, by search or from game records"""


def book_parser() -> CommandParser:
    return CommandParser("henka book", _DESCRIPTION, "henka book openings --variant shogi --shipped --out suite.txt")


def openings_parser() -> CommandParser:
    parser = CommandParser(
        "henka book openings",
        "Print balanced, distinct openings, a line each. The same seed gives the same ones.",
        "henka book openings --variant shogi --count 500 --format fen --out suite.epd",
    )
    _add_common(parser)
    _add_number(parser, "--count", (1, 10**6), f"how many (default: {DEFAULT_COUNT}, or all that are shipped)")
    parser.add_argument("--shipped", action="store_true", help="print the suite that comes with Henka, at once")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=["usi", "sfen", "fen"],
        default="usi",
        help="`startpos moves ...` (the default), `sfen POSITION`, or a FEN",
    )
    parser.add_argument("--out", type=out_path, metavar="FILE", help="write a file instead of printing")
    add_force_flag(parser)
    parser.add_argument("--position", metavar="TEXT", help="where they start: an SFEN, a FEN or a handicap's name")
    _add_number(parser, "--seed", (0, 10**18), "chooses the series (default: 0)")
    _add_number(parser, "--plies", (1, MAX_PLIES), "their length (default: 8, in MORE10 4, and more as those run out)")
    _add_number(parser, "--nodes", (100, 10**6), f"of the search that judges each (default: {DEFAULT_NODES:,})")
    return parser


def make_parser() -> CommandParser:
    parser = CommandParser(
        "henka book make",
        "Build a book in YaneuraOu's format, for the option BookFile: from game records if any are\n"
        "named, and otherwise by search. The same command resumes a search, and more --positions extend it.",
        "henka book make --variant shogi --positions 5000 --out book.db",
    )
    parser.add_argument("files", nargs="*", metavar="RECORDS", help="files, folders, patterns, matches, - for stdin")
    parser.add_argument("--out", type=out_path, required=True, metavar="FILE", help="the book to write")
    add_force_flag(parser)
    _add_common(parser)
    _add_number(parser, "--plies", (1, 1000), "the book ends after so many (default: 32)", default=32)
    defaults = {name: f"(default: {value:,})" for name, value in SEARCH_DEFAULTS.items()}
    _add_number(parser, "--positions", (1, 10**7), f"by search: how many to search {defaults['positions']}")
    _add_number(parser, "--nodes", (1, 10**10), f"by search: for each, and more for the first {defaults['nodes']}")
    _add_number(parser, "--margin", (0, 1000), f"by search: centipawns that a first move may lose {defaults['margin']}")
    parser.add_argument("--position", metavar="TEXT", help="by search: where games start, or a handicap's name")
    _add_number(parser, "--min-games", (1, 10**9), "from records: leave out moves of fewer games (default: 1)")
    add_encoding_flag(parser)
    parser.add_argument("--keep-going", action="store_true", help="from records: pass over a game that is wrong")
    return parser


def _add_common(parser: CommandParser) -> None:
    parser.add_argument("--variant", choices=VARIANTS, default=DEFAULT_VARIANT, help="the game (default: %(default)s)")
    _add_number(parser, "--concurrency", (1, 1024), "searches at a time (default: one for each core)")


def _add_number(
    parser: CommandParser, flag: str, bounds: tuple[int, int], text: str, default: int | None = None
) -> None:
    read = partial(whole_number, flag, least=bounds[0], most=bounds[1])
    parser.add_argument(flag, type=read, default=default, metavar="N", help=text)
