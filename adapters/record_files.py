"""The records that `henka convert`, `analyse` and `book make` read."""

import argparse
import functools
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.output import STDIN
from henka.adapters.common.progress import write_lines
from henka.adapters.common.record_paths import add_encoding_flag, expand
from henka.adapters.common.text import printable
from henka.engine import VARIANTS
from henka.engine.records import FORMATS, Record, RecordError, split_records
from henka.engine.records.errors import NO_GAME
from henka.engine.records.loading import load_text, read_stream
from henka.engine.records.writing import once_each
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


def add_input_flags(parser: CommandParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a record, a folder of them, a pattern, a match folder, or - for stdin"
    )
    add_encoding_flag(parser)
    parser.add_argument(
        "--variant", choices=VARIANTS, help=f"the game, where a record fits several (default: {DEFAULT_VARIANT})"
    )
    parser.add_argument(
        "--keep-going", action="store_true", help="pass over a game that is wrong, and exit 1 at the end"
    )


class Source:
    """The games that a command line names. `share` is how much of them has been read, from 0 to 1."""

    def __init__(self, arguments: argparse.Namespace, format: str | None = None) -> None:
        """`format` is the one that they are to be written in."""
        self.share = 0.0
        self.failures = 0
        self._encoding: str | None = arguments.encoding
        self._keeps_going: bool = arguments.keep_going
        self._format = FORMATS.get(format or "")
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


def warn_user(message: str) -> None:
    write_lines(sys.stderr, [f"henka: warning: {message}"])


def use_utf8_on_stdout() -> None:
    """A pipe on Windows would get the local code page, which may have no Japanese."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
