"""Finds the certificates of MORE10 again. `python -m tools.more10.checker` checks what it writes."""

import argparse
import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from henka.engine.errors import TablebaseError
from henka.engine.games.more10.tablebase.certificate import NEWEST_VERSION, shipped_certificate
from henka.engine.games.more10.tablebase.folder import TablebaseFolder
from henka.engine.games.more10.tablebase.materials import EVERYTHING

from ..checker.__main__ import START_PATH
from ..checker.knots import ENDGAME_PIECES
from .entries import entry_of
from .hints import find_hints, hints_file


def write_knots(arguments: argparse.Namespace) -> None:
    from .knots import certificate_text, find_knots

    known = shipped_certificate(arguments.after).knots if arguments.after else []
    arguments.file.write_bytes(certificate_text(find_knots(ENDGAME_PIECES, known)).encode())


def write_hints(arguments: argparse.Namespace) -> None:
    hints = find_hints(json.loads(START_PATH.read_bytes()), whole_tablebase(arguments.folder))
    arguments.file.write_bytes(hints_file(hints))


def print_survey(arguments: argparse.Namespace) -> None:
    from .survey import survey

    print(*survey(whole_tablebase(arguments.folder)), sep="\n")


def whole_tablebase(path: Path | None) -> Callable[[str], int]:
    folder, classes = TablebaseFolder(path), EVERYTHING.classes_needed()
    return partial(entry_of, folder.load(classes, folder.open(classes).version))


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.more10.prover", description=__doc__)
    commands = parser.add_subparsers(required=True)
    knots = commands.add_parser("knots", help="find strategies for the endgames")
    knots.add_argument(
        "--after", type=int, choices=range(1, NEWEST_VERSION + 1), help="add to this version's knots (default: to none)"
    )
    hints = commands.add_parser("hints", help="find the hints for the start")
    survey = commands.add_parser("survey", help="try the relaxation on every knot that the start can reach")
    for command, run in ((knots, write_knots), (hints, write_hints), (survey, print_survey)):
        command.set_defaults(run=run)
        if command is not survey:
            command.add_argument("file", type=Path, help="the file to write")
        if command is not knots:
            command.add_argument("--folder", type=Path, metavar="DIR", help="the tablebase (default: Henka's cache)")
    arguments = parser.parse_args()
    try:
        arguments.run(arguments)
    except ModuleNotFoundError as error:
        sys.exit(f"{error}; `pip install '.[prove]'` brings it")
    except (OSError, TablebaseError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
