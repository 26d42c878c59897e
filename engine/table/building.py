"""Builds the files that are missing or damaged. Each finished pair of classes is kept, so a build resumes."""

import contextlib
import fcntl
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from .certificate import shipped_certificate
from .errors import DamagedTableError, MissingTableError, TableError
from .files import write_file
from .folder import TableFolder
from .materials import Material
from .retrograde import solve_pair

_LOCK_POLL_SECONDS = 0.05


class Build:
    """One run. `progress` gets the share of the work that is done, and may raise to abandon it."""

    def __init__(
        self, folder: TableFolder, threads: int, progress: Callable[[float], None], notify: Callable[[str], None]
    ) -> None:
        self._folder = folder
        self._threads = threads
        self._progress = progress
        self._notify = notify
        self._has_waited = False
        self._work_done = 0
        self._work = 0

    def run(self, goal: Material) -> int:
        """Return how many files were missing or damaged."""
        faulty = {material: fault for material in goal.classes_needed() if (fault := self._fault(material))}
        for fault in faulty.values():
            if isinstance(fault, DamagedTableError):
                self._notify(f"{fault}; rebuilding it")
        pairs = [larger for larger in goal.pairs_needed() if faulty.keys() & larger.pair()]
        self._work = sum(map(_work_for, pairs))
        for larger in pairs:
            try:
                self._build_pair(larger)
            except MemoryError:
                raise TableError(f"too little memory to build the MORE10 table for {larger}") from None
            self._report(larger, 1)
            self._work_done += _work_for(larger)
        return len(faulty)

    def _fault(self, material: Material) -> TableError | None:
        try:
            self._folder.reader([material], check_every_block=True)
        except (MissingTableError, DamagedTableError) as fault:
            return fault
        return None

    def _report(self, larger: Material, share: float) -> None:
        self._progress((self._work_done + share * _work_for(larger)) / self._work)

    def _build_pair(self, larger: Material) -> None:
        with self._lock(larger):
            # Another build may have finished them while this one waited.
            wanted = [material for material in larger.pair() if self._fault(material)]
            if not wanted:
                return
            below = [material for material in larger.classes_needed() if material not in larger.pair()]
            smaller = self._folder.reader(below, check_every_block=True)
            knots = shipped_certificate().knots
            solved = solve_pair(larger, smaller, knots, self._threads, lambda share: self._report(larger, share))
            with self._writing():
                for material in wanted:
                    write_file(self._folder.path, material, solved[material])

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise TableError(f"cannot write the MORE10 table in {self._folder.path}: {cause}") from None

    @contextlib.contextmanager
    def _lock(self, larger: Material) -> Iterator[None]:
        """The system frees the lock when its process ends, however it ends."""
        path: Path = self._folder.path / f".{larger}.lock"
        with self._writing():
            path.parent.mkdir(parents=True, exist_ok=True)
            file = path.open("ab")
        with file:
            while not self._try_lock(file.fileno()):
                if not self._has_waited:
                    self._notify("waiting for another build of the MORE10 table")
                self._has_waited = True
                self._report(larger, 0)
                time.sleep(_LOCK_POLL_SECONDS)
            yield

    def _try_lock(self, descriptor: int) -> bool:
        with self._writing(), contextlib.suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        return False


def _work_for(larger: Material) -> int:
    return sum(material.size() for material in larger.pair())
