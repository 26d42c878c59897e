"""The files that a user names for a command to write, and what may never be written over."""

import argparse
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .arguments import UsageError
from .errors import describe_os_error
from .journal import replace_file

STDIN = "-"
MATCH_MANIFEST = "match.json"
TRAINING_MANIFEST = "train.json"
# A run's folder is known by its manifest. Its own files are spared even before they exist; others there are the user's.
_RUN_FOLDERS = {
    MATCH_MANIFEST: (
        "match",
        r"(match|latest-run|summary|tune)\.json|(games|openings)\.jsonl|games\.pgn|\.lock|builds/.*",
    ),
    TRAINING_MANIFEST: ("training run", r"train\.json|(first|best)\.nnue|builds/.*|generation-\d+/.*"),
}

_Identity = tuple[int, int]


def add_force_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="let --out replace a file that exists")


class Inputs:
    """The files that a command reads, by whatever name or link they are reached. `-` is whatever stdin comes from."""

    def __init__(self, names: Iterable[str | Path | None] = ()) -> None:
        self._identities = {_identity(name) for name in names if name is not None} - {None}

    def __contains__(self, path: Path) -> bool:
        return _identity(path) in self._identities


class Output:
    """A file to write. Making one raises UsageError, before any work, if that could destroy something.

    `force` allows a file that exists: pass it for `--force`, to append, and to extend the command's own output.
    """

    def __init__(self, path: Path, *, force: bool, reads: Inputs | None = None, flag: str = "--out") -> None:
        self.path = path
        self._force = force
        self._refusal = f"{flag} {path} exists; choose another name, or replace it with --force"
        try:
            self.existed = path.exists()
            if reads and path in reads:
                raise UsageError(f"{flag} {path} is one of the files to read; choose another name")
            if owner := _owner_of(path):
                raise UsageError(f"{flag} {path} is one of the files of {owner}; choose another name")
            if str(path) == STDIN or (self.existed and not path.is_file()):
                raise UsageError(f"{flag} must name a file, and {path} is not one")
            if self.existed and not force:
                raise UsageError(self._refusal)
            home = next(folder for folder in _real(path).parents if folder.exists())
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from None
        if not home.is_dir():
            raise UsageError(f"cannot write {path}: {home} is not a folder")
        if not os.access(path if self.existed else home, os.W_OK):
            raise UsageError(f"cannot write {path}: {'it' if self.existed else 'its folder'} is read-only")

    def make_folder(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot write {self.path}: {describe_os_error(error)}") from None

    def write(self, pieces: Iterable[str | bytes], *, sync: bool = True) -> None:
        """Write the whole file or nothing. Without `force`, a file that has appeared meanwhile stays."""
        self.make_folder()
        path = _real(self.path) if self.path.is_symlink() else self.path
        try:
            replace_file(path, pieces, replace=self._force, sync=sync or self.existed)
        except FileExistsError:
            raise UsageError(self._refusal) from None


def _owner_of(path: Path) -> str | None:
    for spelling in {Path(os.path.abspath(path)), _real(path)}:
        for folder in spelling.parents:
            within = spelling.relative_to(folder).as_posix()
            for manifest, (run, own_files) in _RUN_FOLDERS.items():
                if re.fullmatch(own_files, within, re.IGNORECASE) and (folder / manifest).exists():
                    return f"the {run} in {folder}"
    return None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _identity(name: str | Path) -> _Identity | None:
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if name == STDIN else os.stat(os.path.expanduser(name))
        return status.st_dev, status.st_ino
    return None
