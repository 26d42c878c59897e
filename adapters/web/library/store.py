"""The folder of kept games. Its files are named here, never by the page, and only emptying its bin removes one."""

import contextlib
import hashlib
import itertools
import os
import re
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from henka.engine.system import data_directory, write_atomically

from ..answers import RequestError

MOST_GAMES = 10_000
MOST_BYTES = 200_000_000
LARGEST_GAME = 1 << 20
_LOCK_SECONDS = 10
_SUFFIX = ".pgn"
_BIN = "bin"
_NAME = re.compile(r"(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)(\d\d)-(\w+)-(game|record|analysis)-([0-9a-f]{12})", re.ASCII)


class Entry(NamedTuple):
    """A file. Its name tells enough to filter by, so that only those on show are read."""

    id: str
    added: str
    variant: str
    kind: str
    key: str
    size: int
    changed: int


class Change(NamedTuple):
    """The whole of a game from one `writer`, which is one opening of it in one tab, and numbers its changes."""

    writer: str
    variant: str
    kind: str
    content: bytes
    number: int = 0
    id: str = ""
    revision: str = ""
    """Of the file that the writer last saw."""
    yields: bool = False
    """Whether to drop the change, rather than keep it as a copy, if the file has changed since."""


class Receipt(NamedTuple):
    id: str
    revision: str


def revision_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def is_game_file(name: str) -> bool:
    return name.endswith(_SUFFIX) and bool(_NAME.fullmatch(name.removesuffix(_SUFFIX)))


class Store:
    """Every method raises RequestError if the folder cannot be used."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        # An answer can be lost, and a writer must not then be taken for its own rival.
        self._last_writes: dict[str, tuple[str, int, str]] = {}

    @property
    def folder(self) -> Path:
        try:
            return self._folder or data_directory() / "games"
        except OSError as error:
            raise RequestError(f"games cannot be kept: {error.strerror}", 500) from None

    @property
    def bin(self) -> "Store":
        """Where deleted games wait. They count against no limit."""
        return Store(self.folder / _BIN)

    def entries(self) -> list[Entry]:
        """Return the files, the last changed first. Links and files of other names are none of ours."""
        entries = []
        with self._telling_faults("read"), contextlib.suppress(FileNotFoundError), os.scandir(self.folder) as files:
            for file in files:
                named = file.name.endswith(_SUFFIX) and _NAME.fullmatch(file.name.removesuffix(_SUFFIX))
                if named and file.is_file(follow_symlinks=False):
                    with contextlib.suppress(FileNotFoundError):
                        facts = file.stat()
                        date, hour, minute, second, variant, kind, key = named.groups()
                        added = f"{date}T{hour}:{minute}:{second}"
                        entries.append(Entry(named[0], added, variant, kind, key, facts.st_size, facts.st_mtime_ns))
        return sorted(entries, key=lambda entry: (entry.changed, entry.id), reverse=True)

    def read(self, name: str) -> bytes:
        with self._telling_faults("read"), self._path(name).open("rb") as file:
            content = file.read(LARGEST_GAME + 1)
        if len(content) > LARGEST_GAME:
            raise RequestError(f"{name}{_SUFFIX} is larger than {LARGEST_GAME >> 20} MB")
        return content

    def delete(self, name: str) -> None:
        with self._writing():
            self._move(name, self.bin)

    def restore(self, name: str) -> None:
        with self._writing():
            if not self.holds(name):
                check_room([self.bin._path(name).stat().st_size], self.entries())
                self.bin._move(name, self)

    def purge(self, names: Collection[str]) -> None:
        """Remove games from the bin, for good."""
        with self._writing():
            for name in filter(self.bin.holds, names):
                self.bin._path(name).unlink()

    def holds(self, name: str) -> bool:
        path = self.folder / f"{name}{_SUFFIX}"
        return bool(_NAME.fullmatch(name)) and not path.is_symlink() and path.is_file()

    def _move(self, name: str, goal: "Store") -> None:
        if self.holds(name):  # or the request has come twice
            if goal.holds(name):
                raise RequestError(f"{goal.folder} has another {name}{_SUFFIX}; move one of them away", 409)
            goal.folder.mkdir(exist_ok=True)
            self._path(name).rename(goal.folder / f"{name}{_SUFFIX}").touch()

    def keep(self, change: Change) -> Receipt | None:
        """Never write over what the writer has not seen. Return None if the change has yielded."""
        with self._writing():
            entries = self.entries()
            alike = [entry for entry in entries if (entry.variant, entry.kind) == (change.variant, change.kind)]
            own = next((entry for entry in alike if entry.id == change.id), None)
            if own and self._may_replace(own, change):
                return self._write(change, own.id, entries)
            if change.id and change.yields:
                return None
            by_key = {entry.key: entry for entry in alike}
            keys = (_key(change.writer, attempt) for attempt in itertools.count())
            keys = (key for key in keys if not self.bin.holds(_new_name(change, key)))
            key = next(key for key in keys if key not in by_key or self._may_replace(by_key[key], change))
            return self._write(change, by_key[key].id if key in by_key else _new_name(change, key), entries)

    def add_once(self, change: Change) -> str:
        """Return the name of this writer's file, which is made only if there is none."""
        with self._writing():
            entries, key = self.entries(), _key(change.writer, 0)
            known = next((entry.id for entry in entries if entry.key == key), None)
            return known or self._write(change, _new_name(change, key), entries).id

    def adopt(self, files: Iterable[tuple[str, bytes, float]]) -> int:
        """Add the files of another store, each a name, a content and when it changed. Return how many were new.

        One whose name is taken by another state of its game gets a name of its own.
        """
        with self._writing():
            new: dict[str, tuple[bytes, float]] = {}
            for file_name, content, changed in files:
                stem = file_name.removesuffix(_SUFFIX)
                keys = (_key(revision_of(content), attempt) for attempt in itertools.count())
                for name in itertools.chain([stem], (f"{stem.rpartition('-')[0]}-{key}" for key in keys)):
                    if self.holds(name):
                        if self._path(name).read_bytes() == content:
                            break
                    elif not self.bin.holds(name) and new.setdefault(name, (content, changed))[0] == content:
                        break
            check_room([len(content) for content, _ in new.values()], self.entries())
            for name, (content, changed) in new.items():
                write_atomically(path := self.folder / f"{name}{_SUFFIX}", content, sync=False)
                os.utime(path, (min(changed, time.time()),) * 2)
            return len(new)

    def _may_replace(self, entry: Entry, change: Change) -> bool:
        if entry.size > LARGEST_GAME:
            return False
        present = revision_of(self.read(entry.id))
        writer, _, written = self._last_writes.get(entry.id, ("", 0, ""))
        return present in (change.revision, revision_of(change.content)) or (writer, written) == (
            change.writer,
            present,
        )

    def _write(self, change: Change, name: str, entries: Collection[Entry]) -> Receipt:
        writer, number, written = self._last_writes.get(name, ("", 0, ""))
        if writer == change.writer and number > change.number:  # it was overtaken on its way
            return Receipt(name, written)
        check_room([len(change.content)], [entry for entry in entries if entry.id != name])
        write_atomically(self.folder / f"{name}{_SUFFIX}", change.content)
        receipt = Receipt(name, revision_of(change.content))
        self._last_writes[name] = change.writer, change.number, receipt.revision
        return receipt

    def _path(self, name: str) -> Path:
        if not self.holds(name):
            where = "it is in the bin, under Games" if self.bin.holds(name) else "it may have been deleted"
            raise RequestError(f"there is no such game among those kept; {where}", 404)
        return self.folder / f"{name}{_SUFFIX}"

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        with self._telling_faults("write to"), self._lock:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._excluding_others():
                yield

    def _excluding_others(self) -> contextlib.AbstractContextManager[object]:
        """Another `henka play` may use the same folder."""
        from filelock import FileLock, Timeout  # which the site does without

        try:
            return FileLock(self.folder / ".lock").acquire(_LOCK_SECONDS)
        except Timeout:
            raise RequestError(f"another `henka play` holds {self.folder} and does not let go", 503) from None

    @contextlib.contextmanager
    def _telling_faults(self, deed: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise RequestError(f"cannot {deed} {self.folder}: {error.strerror}", 500) from None


def _key(writer: str, attempt: int) -> str:
    return revision_of(f"{attempt} {writer}".encode(errors="replace"))[:12]


def _new_name(change: Change, key: str) -> str:
    return f"{time.strftime('%Y-%m-%d-%H%M%S')}-{change.variant}-{change.kind}-{key}"


def check_room(sizes: Collection[int], others: Collection[Entry]) -> None:
    if max(sizes, default=0) > LARGEST_GAME:
        raise RequestError(f"a game may take {LARGEST_GAME >> 20} MB, and this one takes more", 413)
    if len(sizes) + len(others) > MOST_GAMES:
        raise RequestError(f"at most {MOST_GAMES:,} games are kept; delete some to make room", 507)
    if sum(sizes) + sum(entry.size for entry in others) > MOST_BYTES:
        raise RequestError(f"the kept games may take {MOST_BYTES // 10**6} MB in all; delete some to make room", 507)
