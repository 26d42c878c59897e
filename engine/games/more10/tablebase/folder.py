"""The tablebase's files as one reader for the core, kept in step with what is on disk."""

import threading
from pathlib import Path

from henka.engine.core import TablebaseReader

from .certificate import position_squares, shipped_certificate
from .files import TablebaseFile
from .materials import Material


class TablebaseFolder:
    """Any thread may call its methods."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        self._files: dict[Material, TablebaseFile] = {}
        self._reader = TablebaseReader()

    def reader(self, classes: list[Material], *, check_every_block: bool = False) -> TablebaseReader:
        """Return a reader that has these classes. Raise TablebaseError if one is missing or known to be damaged."""
        with self._lock:
            if not all(file.is_current() for file in self._files.values()):
                self._files = {}
                self._reader = TablebaseReader()
            files = [self._files.get(material) or self._attach(material) for material in classes]
            reader = self._reader
        for file in files:
            file.raise_if_damaged()
            if check_every_block:
                file.check_every_block()
        return reader

    def _attach(self, material: Material) -> TablebaseFile:
        file = TablebaseFile(self.path, material)
        self._reader.attach(*material, file.entries, file.block_is_sound)
        for knot in shipped_certificate().knots:
            if material in knot.material().pair():
                for name in knot.positions:
                    self._reader.mark_knot(position_squares(name), knot.rank)
        self._files[material] = file
        return file
