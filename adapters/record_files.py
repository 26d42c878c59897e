"""The records that `henka convert` and `henka analyse` read, and the files that they write."""

import argparse
import functools
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.output import STDIN, Inputs, Output, add_force_flag
from henka.adapters.common.progress import write_lines
from henka.adapters.common.record_paths import add_encoding_flag, expand
from henka.adapters.common.text import printable
from henka.engine import VARIANTS
from henka.engine.records import FORMATS, Record, RecordError, split_records
from henka.engine.records.errors import NO_GAME
from henka.engine.records.loading import load_text, read_stream
from henka.engine.records.writing import FORMAT_OF_SUFFIX, encoded_games, once_each
from henka.engine.variant import DEFAULT_VARIANT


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
        "files", nargs="+", metavar="FILE", help="a record, a folder of them, a pattern, a match folder, or - for stdin"
    )
    add_encoding_flag(parser)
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
    add_force_flag(parser)
    parser.add_argument(
        "--keep-going", action="store_true", help="pass over a game that is wrong, and exit 1 at the end"
    )


def target_of(arguments: argparse.Namespace, default_format: str | None = None) -> Target:
    if arguments.out == "":
        raise UsageError("--out needs a name")
    path = None if arguments.out in (None, STDIN) else Path(os.path.expanduser(arguments.out))
    is_folder = path is not None and (
        path.is_dir() or arguments.out.endswith(("/", os.sep)) or not (path.suffix or path.exists())
    )
    if path and not is_folder and path.suffix.lower() == ".gz":
        raise UsageError("--out writes no compressed file; leave .gz off")
    implied = FORMAT_OF_SUFFIX.get(path.suffix.lower()) if path and not is_folder else None
    if not (name := arguments.to or implied or default_format):
        raise UsageError(f"name a format with --to: {', '.join(FORMATS)}")
    format = FORMAT_OF_SUFFIX[f".{name}"]
    if implied and implied != format:
        raise UsageError(f"--to {name} does not go with --out {arguments.out}")
    return Target(format, f".{name}", path, is_folder)


class Source:
    """The games that a command line names. `share` is how much of them has been read, from 0 to 1."""

    def __init__(self, arguments: argparse.Namespace, target: Target | None) -> None:
        self.share = 0.0
        self.failures = 0
        self._encoding: str | None = arguments.encoding
        self._keeps_going: bool = arguments.keep_going
        self._format = FORMATS[target.format] if target else None
        self._variant: str = arguments.variant or (self._format.variants[0] if self._format else DEFAULT_VARIANT)
        self._warn = once_each(warn_user)
        self.names: list[str] = []
        for name in arguments.files:
            try:
                self.names += expand([name])
            except UsageError as error:
                self.fail(str(error))

    def __iter__(self) -> Iterator[Game]:
        for index, name in enumerate(self.names):
            source = "stdin" if name == STDIN else printable(name)
            try:
                readers = self._open(name, source)
            except (RecordError, CommandError) as error:
                self.fail(str(error))
            except OSError as error:
                self.fail(f"cannot read {source}: {error.strerror}")
            else:
                for game in self._read(readers, source):
                    self.share = (index + game.number / game.total) / len(self.names)
                    yield game

    def count(self, name: str) -> int:
        """Return how many games a file has, or 0 if it is wrong or can be read only once."""
        with suppress(RecordError, CommandError, OSError):
            if name != STDIN and (os.path.isfile(name) or os.path.isdir(name)):
                return len(self._open(name, name))
        return 0

    def _open(self, name: str, source: str) -> list[Callable[[str], Record]]:
        path = Path(name)
        if name != STDIN and path.is_dir():
            readers = _match_readers(path)
        else:
            decoding = self._encoding, self._warn
            text = read_stream(sys.stdin.buffer, source, *decoding) if name == STDIN else load_text(path, *decoding)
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
    from henka.adapters.match.storage.reader import load_match
    from henka.engine.records.western.jsonl import record_of_game

    match = load_match(folder)

    def read(number: int, variant: str) -> Record:
        return record_of_game(match.record(number).to_json(), variant)

    return [functools.partial(read, number) for number in sorted(game.game for game in match.games)]


class Destination:
    """The file or folder of `--out`. Making one refuses what could not be written."""

    def __init__(self, target: Target, source: Source, force: bool) -> None:
        assert target.path
        self._path, self._target, self._force = target.path, target, force
        self._inputs = Inputs(source.names)
        self._warn = once_each(warn_user)
        self._file = None if target.is_folder else Output(target.path, force=force, reads=self._inputs)
        if target.is_folder and target.path.is_dir():
            self._check_folder(source)

    @property
    def replaces_a_file(self) -> bool:
        return bool(self._file and self._file.existed)

    def write(self, games: Iterable[Game]) -> None:
        if not self._file:
            taken: set[str] = set()
            for game in games:
                # Waiting for the disk would take longer than converting.
                self._file_for(game.source, game.number, game.total, taken).write(self._encoded([game]), sync=False)
        elif first := next(games := iter(games), None):  # so that failing from the start makes no file
            self._file.write(self._encoded(chain([first], games)))

    def _check_folder(self, source: Source) -> None:
        """Refuse before the first file is written. Only an input whose name is in the way is opened for that."""
        suffix = self._target.suffix
        present = [
            name.removesuffix(suffix) for name in map(str.lower, os.listdir(self._path)) if name.endswith(suffix)
        ]
        stems = {stem for name in present for stem in (name, re.sub(r"(-\d+)?( \(\d+\))?$", "", name))}
        taken: set[str] = set()
        for name in source.names:
            if _stem(name).lower() in stems:
                total = source.count(name)
                for number in range(1, total + 1):
                    self._file_for(name, number, total, taken)

    def _file_for(self, source: str, number: int, total: int, taken: set[str]) -> Output:
        stem = _stem(source) + (f"-{number:0{len(str(total))}}" if total > 1 else "")
        for copy in count(1):
            path = self._path / f"{stem}{f' ({copy})' if copy > 1 else ''}{self._target.suffix}"
            if path.name.lower() not in taken and path not in self._inputs:
                break
        taken.add(path.name.lower())
        return Output(path, force=self._force)

    def _encoded(self, games: Iterable[Game]) -> Iterator[bytes]:
        suffix = self._path.suffix.lower() if self._file else self._target.suffix
        return encoded_games(self._records(games), suffix, self._target.format, self._warn)

    def _records(self, games: Iterable[Game]) -> Iterator[Record]:
        for index, game in enumerate(games):
            if index and self._target.format in ("kif", "ki2"):
                self._warn("most programs read one game from such a file; a folder as --out gets a file for each")
            yield game.record


def _stem(source: str) -> str:
    return Path(os.path.abspath(source.removesuffix(".gz"))).stem


def warn_user(message: str) -> None:
    write_lines(sys.stderr, [f"henka: warning: {message}"])


def use_utf8_on_stdout() -> None:
    """A pipe on Windows would get the local code page, which may have no Japanese."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
