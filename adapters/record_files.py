"""The records that `henka convert` and `henka analyse` read, and the files that they write."""

import argparse
import functools
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.errors import CommandError, describe_os_error
from henka.adapters.common.progress import write_lines
from henka.adapters.common.text import printable
from henka.engine import VARIANTS
from henka.engine.records import FORMATS, Record, RecordError, encode_records, split_records, write_records
from henka.engine.records.errors import NO_GAME
from henka.engine.records.reading import load_text, read_stream
from henka.engine.records.writing import FORMAT_OF_SUFFIX, once_each
from henka.engine.variant import DEFAULT_VARIANT

_STDIN = "-"


class Game(NamedTuple):
    record: Record
    source: str
    number: int
    """Within its source, from 1."""
    total: int
    """The games of its source."""

    @property
    def title(self) -> str:
        return self.source if self.total == 1 else f"{self.source}, game {self.number}"


class Target(NamedTuple):
    """Where records go. Without a path, that is stdout."""

    format: str
    suffix: str
    path: Path | None
    is_folder: bool


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a record in any format, a match folder, or - for stdin"
    )
    parser.add_argument(
        "--variant", choices=VARIANTS, help=f"the game, where a record fits several (default: {DEFAULT_VARIANT})"
    )
    parser.add_argument(
        "--to",
        type=str.lower,
        choices=[*FORMATS, "kifu", "ki2u"],
        help="the format to write (default: by the suffix of --out); kifu and ki2u are KIF and KI2 in UTF-8",
    )
    parser.add_argument("--out", metavar="PATH", help="a file for all the games, or a folder with a file for each")
    parser.add_argument(
        "--keep-going", action="store_true", help="pass over a game that is wrong, and exit 1 at the end"
    )


def target_of(arguments: argparse.Namespace, default_format: str | None = None) -> Target:
    if arguments.out == "":
        raise UsageError("--out needs a name")
    path = None if arguments.out in (None, _STDIN) else Path(os.path.expanduser(arguments.out))
    is_folder = path is not None and (
        path.is_dir() or arguments.out.endswith(("/", os.sep)) or not (path.suffix or path.exists())
    )
    implied = FORMAT_OF_SUFFIX.get(path.suffix.lower()) if path and not is_folder else None
    if not (name := arguments.to or implied or default_format):
        raise UsageError(f"name a format with --to: {', '.join(FORMATS)}")
    format = FORMAT_OF_SUFFIX[f".{name}"]
    if implied and implied != format:
        raise UsageError(f"--to {name} does not go with --out {arguments.out}")
    target = Target(format, f".{name}", path, is_folder)
    if path and not is_folder:
        _protect(path, arguments.files)
    return target


class Source:
    """The games that a command line names. `share` is how much of them has been read, from 0 to 1."""

    def __init__(self, arguments: argparse.Namespace, target: Target | None) -> None:
        self.share = 0.0
        self.failures = 0
        self._names: list[str] = arguments.files
        self._keeps_going: bool = arguments.keep_going
        self._format = FORMATS[target.format] if target else None
        self._variant: str = arguments.variant or (self._format.variants[0] if self._format else DEFAULT_VARIANT)

    def __iter__(self) -> Iterator[Game]:
        for index, name in enumerate(self._names):
            source = "stdin" if name == _STDIN else printable(name)
            try:
                readers = self._open(name, source)
            except (RecordError, CommandError) as error:
                self.fail(str(error))
            except OSError as error:
                self.fail(f"cannot read {source}: {error.strerror}")
            else:
                for game in self._read(readers, source):
                    self.share = (index + game.number / game.total) / len(self._names)
                    yield game

    def _open(self, name: str, source: str) -> list[Callable[[str], Record]]:
        path = Path(os.path.expanduser(name))
        if name != _STDIN and path.is_dir():
            readers = _match_readers(path)
        else:
            text = read_stream(sys.stdin.buffer, source) if name == _STDIN else load_text(path)
            readers = [game.read for game in split_records(text, source)]
        if not readers:
            raise RecordError("the match has no game yet" if path.is_dir() else NO_GAME, source=source)
        return readers

    def _read(self, readers: list[Callable[[str], Record]], source: str) -> Iterator[Game]:
        variant = self._variant
        for number, read in enumerate(readers, 1):
            try:
                game = Game(read(variant), source, number, len(readers))
            except RecordError as error:
                self.fail(str(error) if error.source else f"{source}, game {number}: {error.cause}")
                continue
            variant = game.record.variant
            if self._format and variant not in self._format.variants:
                held = " and ".join(self._format.variants)
                self.fail(f"{game.title}: {self._format.title} holds only {held}, not {variant}; use PGN or USI")
            else:
                yield game

    def fail(self, message: str) -> None:
        if not self._keeps_going:
            raise UsageError(message)
        self.failures += 1
        write_lines(sys.stderr, [f"henka: error: {message}"])


def _match_readers(folder: Path) -> list[Callable[[str], Record]]:
    from henka.adapters.engines.scores import format_score
    from henka.adapters.match.storage.reader import load_match
    from henka.engine.records.western.jsonl import record_of_game

    match = load_match(folder)

    def read(number: int, variant: str) -> Record:
        game = match.record(number)
        record = record_of_game(game.to_json(), variant)
        for ply, score, depth in zip(record.plies, game.scores, game.depths, strict=False):
            ply.comment = f"{format_score(score)}/{depth or 0}" if isinstance(score, int) else ""
        for ply in record.plies[: game.opening_plies]:
            ply.comment = "book"
        return record

    return [functools.partial(read, number) for number in sorted(game.game for game in match.games)]


def write_files(games: Iterable[Game], target: Target, inputs: list[str]) -> None:
    assert target.path
    warn = once_each(warn_user)
    try:
        if target.is_folder:
            _write_folder(games, target, inputs, warn)
        elif first := next(games := iter(games), None):  # so that failing from the start replaces no file
            target.path.parent.mkdir(parents=True, exist_ok=True)
            write_records(target.path, _records(chain([first], games), target, warn), target.format, warn)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CommandError(f"cannot write {target.path}: {error.strerror or describe_os_error(error)}") from None


def _records(games: Iterable[Game], target: Target, warn: Callable[[str], None]) -> Iterator[Record]:
    for index, game in enumerate(games):
        if index and target.format in ("kif", "ki2"):
            warn("most programs read one game from such a file; a folder as --out gets a file for each")
        yield game.record


def _write_folder(games: Iterable[Game], target: Target, inputs: list[str], warn: Callable[[str], None]) -> None:
    assert target.path
    originals = {_identity(Path(os.path.expanduser(name))) for name in inputs} - {None}
    taken: set[str] = set()
    for game in games:
        stem = Path(game.source).resolve().stem + (f"-{game.number:0{len(str(game.total))}}" if game.total > 1 else "")
        for copy in count(1):
            path = target.path / f"{stem}{f' ({copy})' if copy > 1 else ''}{target.suffix}"
            if path.name.lower() not in taken and _identity(path) not in originals:
                break
        taken.add(path.name.lower())
        target.path.mkdir(parents=True, exist_ok=True)
        if path.exists():
            write_records(path, [game.record], target.format, warn)
        else:  # nothing can be lost, and syncing thousands of files would take longer than converting them
            path.write_bytes(encode_records([game.record], target.suffix, target.format, warn))


def _protect(path: Path, inputs: list[str]) -> None:
    if (identity := _identity(path)) and any(_identity(Path(os.path.expanduser(name))) == identity for name in inputs):
        raise UsageError(f"--out {path} is one of the files to read; choose another name")
    if path.exists() and not path.is_file():
        raise UsageError(f"--out {path} is no file and no folder; leave --out off to write to stdout")


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def warn_user(message: str) -> None:
    write_lines(sys.stderr, [f"henka: warning: {message}"])


def use_utf8_on_stdout() -> None:
    """A pipe on Windows would get the local code page, which may have no Japanese."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
