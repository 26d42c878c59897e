"""`henka book openings`."""

import sys
from argparse import Namespace
from collections.abc import Callable, Generator, Sequence
from contextlib import closing

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.output import Output
from henka.adapters.common.progress import progress_display, write_lines
from henka.engine import Board
from henka.engine.books.level_walk import PositionTest
from henka.engine.books.openings import (
    DEFAULT_NODES,
    BalancedOpenings,
    OpeningsError,
    opening_of,
    shipped_suite,
    starting_board,
)
from henka.engine.errors import MissingTablebaseError, TablebaseError
from henka.engine.system import usable_cores
from henka.engine.variant import get_variant

from .flags import DEFAULT_COUNT

# So many plies are counted in an instant.
_COUNTED_PLIES = 4

Games = Generator[Sequence[str], None, None]


def print_openings(flags: Namespace, check: Callable[[], None]) -> int:
    output = flags.out and Output(flags.out, force=flags.force)
    try:
        start = Board(flags.variant) if flags.position is None else starting_board(flags.variant, flags.position)
    except OpeningsError as error:
        raise UsageError(f"--position: {error}") from None
    start = Board(flags.variant, start.sfen())
    with closing(_shipped(flags) if flags.shipped else _drawn(flags, start, check)) as games:
        lines = (f"{_spelled(start, moves, flags.format)}\n" for moves in games)
        if output:
            output.write(lines)
        else:
            for line in lines:
                print(line, end="", flush=True)
    return 0


def _shipped(flags: Namespace) -> Games:
    for name in ("seed", "plies", "nodes", "position"):
        if getattr(flags, name) is not None:
            raise UsageError(f"--{name} does not go with --shipped")
    games = shipped_suite(flags.variant)
    if (flags.count or 0) > len(games):
        raise UsageError(f"the shipped suite has only {len(games):,} openings; leave --shipped off to draw more")
    yield from games[: flags.count]


def _drawn(flags: Namespace, start: Board, check: Callable[[], None]) -> Games:
    count = flags.count or DEFAULT_COUNT
    if flags.plies and flags.plies <= _COUNTED_PLIES and count > (most := start.perft(flags.plies)):
        raise UsageError(f"--count is {count:,}, but --plies {flags.plies} allows only {most:,} openings, level or not")
    is_open = _tablebase_test(flags.variant)
    series = BalancedOpenings(
        flags.variant,
        flags.seed or 0,
        flags.plies,
        start=start.sfen(),
        is_open=is_open,
        may_lengthen=flags.plies is None,
        nodes=flags.nodes or DEFAULT_NODES,
        check=check,
    )
    # Probing a tablebase holds the GIL.
    threads = 1 if is_open else flags.concurrency or usable_cores()
    with progress_display("Drawing openings") as progress, closing(series.draw_many(count, threads)) as openings:
        for number, opening in enumerate(openings, 1):
            yield opening.moves
            # On a terminal the openings themselves show the progress.
            if flags.out or not sys.stdout.isatty():
                progress(number / count)


def _tablebase_test(name: str) -> PositionTest | None:
    variant = get_variant(name)
    try:
        return variant.open_position_test() if variant.has_tablebase else None
    except TablebaseError as error:
        cause = "the tablebase is not built" if isinstance(error, MissingTablebaseError) else error
        advice = "a search judges instead, and misses long wins; run `henka solve` first"
        write_lines(sys.stderr, [f"henka: warning: {cause}, so {advice}"])
        return None


def _spelled(start: Board, moves: Sequence[str], spelling: str) -> str:
    variant, board = start.variant, start.copy()
    if spelling == "usi":
        is_usual = start.sfen() == get_variant(variant).start
        return " ".join(["startpos" if is_usual else f"sfen {start.sfen()}", "moves", *moves])
    for move in moves:
        board.push(move)
    position = opening_of(board).position
    return f"sfen {position}" if spelling == "sfen" else Board(variant, position).fen()
