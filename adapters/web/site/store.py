"""The kept games in a browser: a folder in memory, which mirrors the records of a database that all tabs share.

A record's key is its path in the folder and a token that is new with each write, so the keys alone show any change.
"""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

from ..answers import Json
from ..library.store import Store

Key = tuple[str, str]


class MirrorStore(Store):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._mirrored: dict[str, tuple[str, tuple[int, int]]] = {}

    def catch_up(self, keys: Iterable[Key]) -> list[Key]:
        """Drop every file that the database has not got, and return the keys of the records to `take`."""
        tokens = dict(keys)
        for path, (token, _) in list(self._mirrored.items()):
            if tokens.get(path) != token:
                del self._mirrored[path]
                (self.folder / path).unlink(missing_ok=True)
        return [(path, token) for path, token in tokens.items() if path not in self._mirrored]

    def take(self, key: Key, record: Json) -> None:
        path, token = key
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(record["text"].encode(errors="surrogateescape"))
        os.utime(file, ns=(record["changed"] * 10**6,) * 2)
        if record["lastWrite"]:
            self._last_writes[file.stem] = tuple(record["lastWrite"])
        self._mirrored[path] = token, _state(file)

    def changes(self) -> Json:
        """Return the keys that are `gone` from the folder, and the `new` keys with their records."""
        files = {
            prefix + name: _state(f"{self.folder}/{prefix}{name}")
            for prefix in ("", f"{self.bin.folder.name}/")
            if (self.folder / prefix).is_dir()
            for name in os.listdir(self.folder / prefix)
            if name.endswith(".pgn")
        }
        stale = [path for path, (_, state) in self._mirrored.items() if files.get(path) != state]
        gone, new = [(path, self._mirrored.pop(path)[0]) for path in stale], []
        for path in files.keys() - self._mirrored.keys():
            file, token = self.folder / path, os.urandom(8).hex()
            self._mirrored[path] = token, files[path]
            record = {
                "text": file.read_bytes().decode(errors="surrogateescape"),
                "changed": file.stat().st_mtime_ns // 10**6,
                "lastWrite": self._last_writes.get(file.stem),
            }
            new.append(((path, token), record))
        return {"gone": gone, "new": new}

    def _excluding_others(self) -> contextlib.AbstractContextManager[object]:
        """The database's transaction has done that."""
        return contextlib.nullcontext()


def _state(file: Path | str) -> tuple[int, int]:
    """A write makes a new file, which a browser's coarse clock might not show."""
    facts = os.stat(file)
    return facts.st_ino, facts.st_mtime_ns
