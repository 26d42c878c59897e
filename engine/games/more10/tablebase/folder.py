"""The tablebase's files as one reader for the core, kept in step with what is on disk."""

import threading
from functools import cached_property
from pathlib import Path

from henka.engine.core import TablebaseReader
from henka.engine.errors import TablebaseError
from henka.engine.system import cache_directory

from .certificate import position_squares, shipped_certificate
from .files import TablebaseFile
from .materials import Material


class OpenFiles:
    """Files and the reader that serves from them. It loads each block when it first needs it."""

    def __init__(self, folder: Path) -> None:
        self.reader = TablebaseReader()
        self._folder = folder
        self._files: dict[Material, TablebaseFile] = {}

    def open(self, material: Material) -> TablebaseFile:
        """Raise TablebaseError if the class is missing or known to be damaged."""
        if material not in self._files:
            file = TablebaseFile(self._folder, material)
            self.reader.attach(*material, file.entries, file.load_block)
            for knot in shipped_certificate().knots:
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
        self._files: OpenFiles | None = None

    @cached_property
    def path(self) -> Path:
        try:
            return self._chosen_path or cache_directory() / "more10"
        except (OSError, RuntimeError):
            raise TablebaseError("the MORE10 table has no folder (there is no home, and no XDG_CACHE_HOME)") from None

    def open(self, classes: list[Material]) -> OpenFiles:
        """Raise TablebaseError if one of these classes is missing or known to be damaged."""
        with self._lock:
            if not (self._files and self._files.are_current()):
                self._files = OpenFiles(self.path)
            for material in classes:
                self._files.open(material)
            return self._files

    def check(self, material: Material) -> None:
        """Raise TablebaseError unless all of a class's file is sound."""
        TablebaseFile(self.path, material).check_every_block()

    def load(self, classes: list[Material]) -> TablebaseReader:
        """Return a reader that has every block of these classes. Their memory goes when the reader does."""
        files = OpenFiles(self.path)
        for material in classes:
            files.open(material).load_every_block()
        return files.reader
