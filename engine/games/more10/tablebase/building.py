"""Builds the newest version's missing or damaged files. Each finished pair of classes is kept, so a build resumes."""

import contextlib
import errno
from collections.abc import Callable, Iterator

import filelock

from henka.engine.errors import DamagedTablebaseError, MissingTablebaseError, TablebaseError

from .certificate import NEWEST_VERSION, shipped_certificate
from .files import write_file
from .folder import TablebaseFolder
from .materials import Material
from .retrograde import solve_pair

_LOCK_POLL_SECONDS = 0.05


class _ReadOnlyError(TablebaseError):
    """The user may not write in the folder."""


class Build:
    """One run. `progress` gets the share of the work that is done, and may raise to abandon it."""

    def __init__(
        self, folder: TablebaseFolder, threads: int, progress: Callable[[float], None], notify: Callable[[str], None]
    ) -> None:
        self._folder = folder
        self._threads = threads
        self._progress = progress
        self._notify = notify
        self._has_waited = False
        self._work_done = 0
        self._work = 0

    def run(self, goal: Material) -> int:
        """Return how many files were built."""
        try:
            return self._build(goal)
        except _ReadOnlyError as error:
            if not self._older_version_serves(goal):
                raise
            self._notify(f"{error}; using the files of an earlier release")
            return 0

    def _older_version_serves(self, goal: Material) -> bool:
        classes = goal.classes_needed()
        try:
            self._folder.check(classes, self._folder.open(classes).version)
        except TablebaseError:
            return False
        return True

    def _build(self, goal: Material) -> int:
        faulty = {material: fault for material in goal.classes_needed() if (fault := self._fault(material))}
        for fault in faulty.values():
            if isinstance(fault, DamagedTablebaseError):
                self._notify(f"{fault}; rebuilding it")
        pairs = [larger for larger in goal.pairs_needed() if faulty.keys() & larger.pair()]
        self._work = sum(map(_work_for, pairs))
        for larger in pairs:
            try:
                self._build_pair(larger)
            except MemoryError:
                raise TablebaseError(f"too little memory to build the MORE10 tablebase for {larger}") from None
            self._report(larger, 1)
            self._work_done += _work_for(larger)
        return len(faulty)

    def _fault(self, material: Material) -> TablebaseError | None:
        try:
            self._folder.check([material], NEWEST_VERSION)
        except (MissingTablebaseError, DamagedTablebaseError) as fault:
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
            below = [material for material in larger.classes_needed() if sum(material) == sum(larger) - 1]
            smaller = self._folder.load(below, NEWEST_VERSION)
            knots = shipped_certificate(NEWEST_VERSION).knots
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
            is_read_only = isinstance(error, PermissionError) or error.errno == errno.EROFS
            fault = _ReadOnlyError if is_read_only else TablebaseError
            raise fault(f"cannot write the MORE10 tablebase in {self._folder.path}: {cause}") from None

    @contextlib.contextmanager
    def _lock(self, larger: Material) -> Iterator[None]:
        """The system frees the lock when its process ends, however it ends."""
        lock = filelock.FileLock(self._folder.path / f".{larger}.lock")
        while not self._acquire(lock):
            if not self._has_waited:
                self._notify("waiting for another build of the MORE10 tablebase")
            self._has_waited = True
            self._report(larger, 0)
        try:
            yield
        finally:
            lock.release()

    def _acquire(self, lock: filelock.BaseFileLock) -> bool:
        with self._writing():
            self._folder.path.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(filelock.Timeout):
                lock.acquire(timeout=_LOCK_POLL_SECONDS)
        return lock.is_locked


def _work_for(larger: Material) -> int:
    return sum(material.size() for material in larger.pair())
