"""`henka solve`: builds the MORE10 tablebase and answers from it."""

import argparse
import sys
import time
from functools import partial

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.progress import progress_display
from henka.adapters.common.values import named_path
from henka.engine import Board, InvalidPositionError
from henka.engine.errors import TablebaseError
from henka.engine.games.more10.tablebase import Tablebase, Totals, Value, winning_candidates
from henka.engine.variant import get_variant

__all__: list[str] = []

_MAX_THREADS = 256


def _parser() -> CommandParser:
    parser = CommandParser(
        "henka solve",
        "Build the MORE10 tablebase, or check it and mend it.\n"
        "Given a position, build only what it needs, and print its value and then each move's, best first.",
        "henka solve '2/2/uD/2/1T w'",
    )
    parser.add_argument("fen", nargs="*", metavar="FEN", help="a position, or startpos")
    parser.add_argument("--stats", action="store_true", help="count the tablebase's wins, losses and open positions")
    parser.add_argument("--repetition", action="store_true", help="also say what is proven of open positions")
    parser.add_argument(
        "--folder",
        type=partial(named_path, "--folder"),
        metavar="DIR",
        help="where the tablebase is kept (default: Henka's cache)",
    )
    parser.add_argument("--threads", type=int, metavar="N", help="threads for the build (default: one for each core)")
    return parser


def main(argv: list[str]) -> int:
    arguments = _parser().parse_intermixed_args(argv)
    if arguments.threads is not None and not 1 <= arguments.threads <= _MAX_THREADS:
        raise UsageError(f"--threads is from 1 to {_MAX_THREADS}, not {arguments.threads}")
    if arguments.fen and arguments.stats:
        raise UsageError("give a position or --stats, not both")
    if arguments.repetition and not (arguments.fen or arguments.stats):
        raise UsageError("--repetition needs a position or --stats")
    try:
        board = Board("more10", " ".join(arguments.fen)) if arguments.fen else None
    except InvalidPositionError as error:
        raise UsageError(str(error)) from None
    try:
        print("\n".join(_answer(board, arguments)))
    except TablebaseError as error:
        print(f"henka: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("henka: interrupted; the same command resumes the build", file=sys.stderr)
        return 130
    return 0


def _answer(board: Board | None, arguments: argparse.Namespace) -> list[str]:
    table = Tablebase(arguments.folder)
    started = time.monotonic()
    with progress_display("Solving MORE10") as progress:
        built = table.build(board, progress=progress, notify=_notify, threads=arguments.threads)
    if board is not None:
        return _position_lines(table, board, arguments.repetition)
    if arguments.stats:
        return _totals_lines(table.totals(), arguments.repetition)
    work = f"built {built} of its files in {time.monotonic() - started:.1f} s" if built else "every file is sound"
    return [f"The MORE10 tablebase in {table.folder} is complete: {work}."]


def _position_lines(table: Tablebase, board: Board, with_repetition: bool) -> list[str]:
    verdict = _spelled(table.value(board), with_repetition)
    if with_repetition and (candidates := winning_candidates(board)):
        winner = get_variant(board.variant).side_names[board.turn]
        verdict += f": {winner} wins, with exactly one of {' and '.join(map(str, candidates))}"
    return [verdict, *(f"{move!s:5}  {_spelled(value, with_repetition)}" for move, value in table.move_values(board))]


def _spelled(value: Value, with_repetition: bool) -> str:
    return f"{value}, {value.by_repetition} by repetition" if with_repetition and value.by_repetition else str(value)


def _totals_lines(totals: Totals, with_repetition: bool) -> list[str]:
    rows = {
        "positions": totals.wins + totals.losses + totals.open,
        "wins": totals.wins,
        "losses": totals.losses,
        "  with no move": totals.without_moves,
        "open": totals.open,
    }
    if with_repetition:
        rows["  won by repetition"] = totals.wins_by_repetition
        rows["  lost by repetition"] = totals.losses_by_repetition
        rows["  not proven"] = totals.open - totals.wins_by_repetition - totals.losses_by_repetition
    rows["longest win, in plies"] = totals.longest_win
    return [f"{name:22}{count:>12,}" for name, count in rows.items()]


def _notify(line: str) -> None:
    print(f"henka: {line}", file=sys.stderr)
