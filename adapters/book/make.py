"""`henka book make`."""

from argparse import Namespace
from pathlib import Path

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.output import Inputs, Output
from henka.adapters.common.progress import progress_display
from henka.adapters.record_files import Source
from henka.engine import Board
from henka.engine.books.book_format import HEADER, MARGIN_TAG, BookMove, book_lines
from henka.engine.books.book_tally import BookTally
from henka.engine.books.openings import OpeningsError, starting_board
from henka.engine.system import usable_cores
from henka.engine.variant import get_variant

from .flags import SEARCH_DEFAULTS
from .from_search import Plan, book_from_search


def make_book(flags: Namespace) -> int:
    foreign = [*SEARCH_DEFAULTS, "position"] if flags.files else ["min_games", "keep_going", "encoding"]
    for name in foreign:
        if getattr(flags, name) is not None and getattr(flags, name) is not False:
            kind = "by search, so name no records" if flags.files else "from records, so name some"
            raise UsageError(f"--{name.replace('_', '-')} is for a book {kind}")
    return _from_records(flags) if flags.files else _from_search(flags)


def _from_search(flags: Namespace) -> int:
    variant = get_variant(flags.variant)
    if variant.has_tablebase:
        raise UsageError(f"{variant.title} needs no book by search: `henka solve` builds a tablebase that plays better")
    try:
        root = starting_board(variant.name, flags.position or "startpos")
    except OpeningsError as error:
        raise UsageError(f"--position: {error}") from None
    given = {name: value for name in SEARCH_DEFAULTS if (value := getattr(flags, name)) is not None}
    plan = Plan(root, plies=flags.plies, concurrency=flags.concurrency or usable_cores(), **SEARCH_DEFAULTS | given)
    journal = Path(f"{flags.out}.journal")
    output = Output(flags.out, force=flags.force or (journal.is_file() and _was_searched(flags.out, root)))
    _write(output, book_from_search(plan, journal), plan.margin)
    return 0


def _was_searched(book: Path, root: Board) -> bool:
    """Only a book that a search made from the same first position is the journal's to extend."""
    opening = f"{HEADER}\n{MARGIN_TAG}".encode()
    if not book.is_file():
        return False
    with book.open("rb") as file:
        if file.read(len(opening)) != opening:
            return False
        try:
            boards = (Board(root.variant, line.decode().strip()) for line in file if line.startswith(b"sfen "))
            return min(boards, key=Board.ply) == root
        except ValueError:
            return False


def _from_records(flags: Namespace) -> int:
    source, tally = Source(flags), BookTally(flags.plies)
    output = Output(flags.out, force=flags.force, reads=Inputs(source.names))
    with progress_display("Reading games") as progress:
        for game in source:
            try:
                tally.add(game.record)
            except ValueError as error:
                source.fail(f"{game.title}: {error}")
            progress(source.share)
    book = tally.positions(flags.min_games or 1)
    if not book:
        raise CommandError("the book would be empty: no move was played often enough without always losing")
    _write(output, book)
    return 1 if source.failures else 0


def _write(output: Output, book: dict[str, list[BookMove]], margin: int | None = None) -> None:
    output.write(book_lines(book, margin))
    print(f"{output.path}: {len(book):,} positions, {sum(map(len, book.values())):,} moves")
