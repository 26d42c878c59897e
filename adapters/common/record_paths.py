"""The arguments that name records: files, folders and patterns, and the flag for their encoding."""

import argparse
import glob
import os
import re
from collections.abc import Iterable, Iterator

from henka.engine.records.writing import FORMAT_OF_SUFFIX

from .arguments import UsageError
from .output import MATCH_MANIFEST, STDIN
from .text import printable

_SUFFIXES = (*FORMAT_OF_SUFFIX, ".psn", ".epd", ".fen", ".jsonl")


def add_encoding_flag(parser: argparse.ArgumentParser) -> None:
    text = "of the records, such as cp932, euc-jp or cp1252 (default: told from each file)"
    parser.add_argument("--encoding", type=encoding_named, metavar="NAME", help=text)


def encoding_named(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise UsageError(f"the encoding {name!r} is unknown; some are utf-8, cp932, euc-jp and cp1252") from None
    return name


def expand(names: Iterable[str], suffixes: tuple[str, ...] = _SUFFIXES) -> list[str]:
    """Return match folders, `-` and files: of a folder, those with a suffix. Windows' shells leave patterns to us."""
    found: list[str] = []
    for name in names:
        path = os.path.expanduser(name)
        is_pattern = not os.path.lexists(path) and re.search(r"[*?[]", path)
        if not (matches := glob.glob(path, recursive=True) if is_pattern else [path]):
            raise UsageError(f"no file matches {printable(name)}")
        records = [record for match in sorted(matches, key=_natural) for record in _records_in(match, suffixes)]
        if not records:
            examples = " or ".join(f"*{suffix}" for suffix in (".kif", ".pgn") if suffix in suffixes)
            raise UsageError(f"{printable(name)} holds no match, and no file named as a record, such as {examples}")
        found += dict.fromkeys(records)
    return found


def _records_in(path: str, suffixes: tuple[str, ...]) -> Iterator[str]:
    if path == STDIN or not os.path.isdir(path) or os.path.exists(os.path.join(path, MATCH_MANIFEST)):
        yield path
        return
    for entry in sorted(os.scandir(path), key=lambda entry: _natural(entry.name)):
        is_record = entry.name.lower().removesuffix(".gz").endswith(suffixes) and entry.is_file()
        if not entry.name.startswith(".") and (is_record or entry.is_dir(follow_symlinks=False)):
            yield from _records_in(entry.path, suffixes)


def _natural(name: str) -> str:
    """Put game-2 before game-10."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name)
