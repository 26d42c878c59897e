"""Finds the certificates of MORE10 again. `python -m tools.more10.checker` checks what it writes."""

import argparse
import json
import sys
from functools import partial
from pathlib import Path

from henka.engine.errors import TablebaseError
from henka.engine.games.more10.tablebase.folder import TablebaseFolder
from henka.engine.games.more10.tablebase.materials import EVERYTHING, Material

from ..checker.__main__ import START_PATH
from .entries import entry_of
from .hints import find_hints, hints_file


def knots_content() -> bytes:
    from .knots import certificate_text, find_knots

    return certificate_text(find_knots(Material(2, 2))).encode()


def hints_content(folder: Path | None) -> bytes:
    reader = TablebaseFolder(folder).load(EVERYTHING.classes_needed())
    return hints_file(find_hints(json.loads(START_PATH.read_bytes()), partial(entry_of, reader)))


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.more10.prover", description=__doc__)
    parser.add_argument("part", choices=["knots", "hints"])
    parser.add_argument("file", type=Path, help="the file to write")
    parser.add_argument("--folder", type=Path, metavar="DIR", help="for hints: the tablebase (default: Henka's cache)")
    arguments = parser.parse_args()
    try:
        arguments.file.write_bytes(knots_content() if arguments.part == "knots" else hints_content(arguments.folder))
    except ModuleNotFoundError as error:
        sys.exit(f"{error}; install henka[prove]")
    except (OSError, TablebaseError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
