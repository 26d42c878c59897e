"""The tablebase's files as one reader for the core, kept in step with what is on disk."""

import contextlib
import threading
from functools import cached_property
from pathlib import Path

from henka.engine.core import TablebaseReader
from henka.engine.errors import MissingTablebaseError, TablebaseError
from henka.engine.system import cache_directory

from .certificate import NEWEST_VERSION, position_squares, shipped_certificate
from .files import TablebaseFile
from .materials import Material


class OpenFiles:
    """Files of one version, and the reader that serves from them. It loads each block when it first needs it."""

    def __init__(self, folder: Path, version: int) -> None:
        self.version = version
        self.reader = TablebaseReader()
        self._folder = folder
        self._files: dict[Material, TablebaseFile] = {}

    def open(self, material: Material) -> TablebaseFile:
        """Raise TablebaseError if the class is missing or known to be damaged."""
        if material not in self._files:
            file = TablebaseFile(self._folder, material, self.version)
            self.reader.attach(*material, file.entries, file.load_block)
            for knot in shipped_certificate(self.version).knots:
                if material in knot.material().pair():
                    for name in knot.positions:
                        self.reader.mark_knot(position_squares(name), knot.rank)
            self._files[material] = file
        self._files[material].raise_if_damaged()
        return self._files[material]

    def are_current(self) -> bool:
        return all(file.is_current() for file in self._files.values())

    def raise_if_damaged(self) -> None:
        """Name the file from which the reader could not load a block."""
        for file in list(self._files.values()):
            file.raise_if_damaged()


class TablebaseFolder:
    """Any thread may call its methods."""

    def __init__(self, path: Path | None) -> None:
        """None is the folder in the user's cache."""
        self._chosen_path = path
        self._lock = threading.Lock()
        self._versions: dict[int, OpenFiles] = {}

    @cached_property
    def path(self) -> Path:
        try:
            return self._chosen_path or cache_directory() / "more10"
        except (OSError, RuntimeError):
            raise TablebaseError(
                "the MORE10 tablebase has no folder (there is no home, and no XDG_CACHE_HOME)"
            ) from None

    def open(self, classes: list[Material]) -> OpenFiles:
        """Return the newest version that has all these classes. Raise TablebaseError if none has, or it is damaged."""
        try:
            return self._open(classes, NEWEST_VERSION)
        except MissingTablebaseError:
            for version in reversed(range(1, NEWEST_VERSION)):
                with contextlib.suppress(MissingTablebaseError):
                    return self._open(classes, version)
            raise

    def _open(self, classes: list[Material], version: int) -> OpenFiles:
        with self._lock:
            files = self._versions.get(version)
            if not (files and files.are_current()):
                files = self._versions[version] = OpenFiles(self.path, version)
            for material in classes:
                files.open(material)
            return files

    def check(self, classes: list[Material], version: int) -> None:
        """Raise TablebaseError unless every block of these classes is sound."""
        for material in classes:
            TablebaseFile(self.path, material, version).check_every_block()

    def load(self, classes: list[Material], version: int) -> TablebaseReader:
        """Return a reader that has every block of these classes. Their memory goes when the reader does."""
        files = OpenFiles(self.path, version)
        for material in classes:
            files.open(material).load_every_block()
        return files.reader
