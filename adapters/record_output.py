"""Where `henka convert` and `henka analyse` write games, and in which form."""

import argparse
import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.output import Inputs, Output, add_force_flag
from henka.adapters.common.values import named_path
from henka.adapters.record_files import Game, Source, warn_user
from henka.engine.records import FORMATS, Record
from henka.engine.records.writing import FORMAT_OF_SUFFIX, encoded_games, once_each

_STDOUT = "-"
POSITION_FORMATS = ("sfen", "svg")

Render = Callable[[Iterable[Game]], Iterator[str]]


class Target(NamedTuple):
    """Where records go. Without a path, that is stdout."""

    format: str
    suffix: str
    path: Path | None
    is_folder: bool


def add_output_flags(parser: CommandParser, more_formats: Iterable[str] = ()) -> None:
    parser.add_argument(
        "--to",
        type=str.lower,
        choices=[*FORMATS, "kifu", "ki2u", *more_formats],
        help="the format to write (default: by the suffix of --out); kifu and ki2u are KIF and KI2 in UTF-8",
    )
    parser.add_argument("--out", metavar="PATH", help="a file for all the games, or a folder with a file for each")
    add_force_flag(parser)


def target_of(arguments: argparse.Namespace, default_format: str | None = None) -> Target:
    path = None if arguments.out in (None, _STDOUT) else named_path("--out", arguments.out)
    is_folder = path is not None and (
        path.is_dir() or arguments.out.endswith(("/", os.sep)) or not (path.suffix or path.exists())
    )
    if path and not is_folder and path.suffix.lower() == ".gz":
        raise UsageError("--out writes no compressed file; leave .gz off")
    suffix = path.suffix.lower() if path and not is_folder else ""
    # A .sfen file holds USI lines, as it does for other programs, unless --to asks for positions.
    is_position = suffix == ".svg" or (suffix, arguments.to) == (".sfen", "sfen")
    implied = suffix[1:] if is_position else FORMAT_OF_SUFFIX.get(suffix)
    if not (name := arguments.to or implied or default_format):
        raise UsageError(f"name a format with --to: {', '.join(FORMATS)}")
    format = name if name in POSITION_FORMATS else FORMAT_OF_SUFFIX[f".{name}"]
    if implied and implied != format:
        raise UsageError(f"--to {name} does not go with --out {arguments.out}")
    return Target(format, f".{name}", path, is_folder)


class Destination:
    """The file or folder of `--out`. Making one refuses what could not be written."""

    def __init__(self, target: Target, source: Source, force: bool, render: Render | None = None) -> None:
        """`render` takes the place of a record format."""
        assert target.path
        self._path, self._target, self._force = target.path, target, force
        self._render = render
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

    def _encoded(self, games: Iterable[Game]) -> Iterator[str | bytes]:
        if self._render:
            return self._render(games)
        suffix = self._path.suffix.lower() if self._file else self._target.suffix
        return encoded_games(self._records(games), suffix, self._target.format, self._warn)

    def _records(self, games: Iterable[Game]) -> Iterator[Record]:
        for index, game in enumerate(games):
            if index and self._target.format in ("kif", "ki2"):
                self._warn("most programs read one game from such a file; a folder as --out gets a file for each")
            yield game.record


def _stem(source: str) -> str:
    return Path(os.path.abspath(source.removesuffix(".gz"))).stem
