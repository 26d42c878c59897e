"""`henka book make` by search, on this machine's threads, with a journal to resume from."""

import sys
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.executors import LocalThreads
from henka.adapters.common.journal import Journal, read_entries
from henka.adapters.common.locks import InUseError, hold_lock
from henka.adapters.common.progress import progress_display, write_lines
from henka.engine import Board, SearchControl
from henka.engine.books.book_format import BookMove
from henka.engine.books.book_search import search_moves
from henka.engine.books.book_tree import BookTree, Task
from henka.engine.network import shipped_network

FORMAT = "henka-book-journal"
VERSION = 1
_OPENING = f'{{"format":"{FORMAT}"'.encode()
_TICK = 0.2  # seconds


class Plan(NamedTuple):
    root: Board
    positions: int
    plies: int
    nodes: int
    margin: int
    concurrency: int


def book_from_search(plan: Plan, journal_path: Path) -> dict[str, list[BookMove]]:
    """Search what the journal lacks, and return the book."""
    tree = BookTree(plan.root, plan.plies, plan.margin)
    with ExitStack() as cleanup:
        try:
            cleanup.enter_context(hold_lock(journal_path.with_name(f".{journal_path.name}.lock")))
        except InUseError:
            raise UsageError(f"{journal_path} is in use by another henka book make") from None
        searches = _Searches(plan, journal_path, cleanup)
        progress = cleanup.enter_context(progress_display("Searching", steps=100))
        while tasks := tree.next_round()[: plan.positions - len(tree)]:
            searches.begin(tasks)
            for task in tasks:
                while task not in searches.answers:
                    progress(len(tree) / plan.positions)
                    searches.advance()
                try:
                    tree.add(task.position, searches.answers[task])
                except ValueError as error:
                    raise CommandError(f"{journal_path} is damaged: {error}") from None
    return tree.positions()


class _Searches:
    """Answers tasks from the journal, or else by searches, which it notes there."""

    def __init__(self, plan: Plan, path: Path, cleanup: ExitStack) -> None:
        self._plan = plan
        self.answers: dict[Task, list[BookMove]] = {}
        self._waiting: deque[Task] = deque()
        self._running: dict[Future[list[BookMove]], Task] = {}
        self._controls: dict[Task, SearchControl] = {}
        self._journal = self._resume(path, cleanup)
        self._threads = LocalThreads(plan.concurrency)
        cleanup.callback(self._stop)

    def _resume(self, path: Path, cleanup: ExitStack) -> Journal:
        variant = self._plan.root.variant
        header = {"format": FORMAT, "version": VERSION, "variant": variant, "nodes": self._plan.nodes}
        header["network"] = shipped_network(variant).checksum
        intact = 0
        for entry in read_entries(path):
            if not intact:
                _check_header(path, entry.content, header)
            else:
                try:
                    task, moves = _read_answer(**entry.content)
                except (TypeError, ValueError):
                    raise CommandError(f"{path}, line {entry.line}: not a search; delete that line") from None
                self.answers[task] = moves
            intact = entry.end
        if not intact and path.exists() and not _OPENING.startswith(path.read_bytes()[: len(_OPENING)]):
            raise UsageError(f"{path} is no journal of a book; move it or choose another --out")
        journal = cleanup.enter_context(Journal(path, intact))
        if not intact:
            journal.append(header)
        if self.answers:
            write_lines(sys.stderr, [f"Resuming after {len(self.answers):,} positions"])
        return journal

    def begin(self, tasks: list[Task]) -> None:
        self._waiting += [task for task in tasks if task not in self.answers]

    def advance(self) -> None:
        """Keep the threads busy, and wait a moment for an answer."""
        # Twice as many, so that no thread waits for the disk.
        while self._waiting and len(self._running) < 2 * self._threads.capacity():
            task = self._waiting.popleft()
            control = self._controls[task] = SearchControl()
            board, nodes = Board(self._plan.root.variant, task.position), task.effort * self._plan.nodes
            self._running[self._threads.submit("a search", search_moves, board, nodes, task.width, control)] = task
        done = {self._running.pop(future): future.result() for future in wait(self._running, _TICK, FIRST_COMPLETED)[0]}
        if done:
            self._journal.append(*(task._asdict() | {"moves": moves} for task, moves in done.items()))
        self.answers |= done
        for task in done:
            del self._controls[task]

    def _stop(self) -> None:
        for control in self._controls.values():
            control.stop()
        self._threads.close()


def _check_header(path: Path, found: dict[str, object], wanted: dict[str, object]) -> None:
    for name, value in wanted.items():
        if found.get(name) != value:
            raise UsageError(
                f"{path} holds other work (its {name} is {found.get(name)!r}, not {value!r}); "
                "delete it or choose another --out"
            )


def _read_answer(position: str, effort: int, width: int, moves: list[list[str]]) -> tuple[Task, list[BookMove]]:
    if not moves:
        raise ValueError
    entries = [BookMove(str(move), str(ponder), *map(int, numbers)) for move, ponder, *numbers in moves]
    return Task(str(position), int(effort), int(width)), entries
