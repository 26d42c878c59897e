"""Runs commands in the order sent, beside at most one job such as a search.

Three threads meet here. The reader submits commands and steers tickets, the main thread runs the commands, and each job
has a thread of its own.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from henka.engine import Clock, SearchControl

# How long a ping waits for the commands before it, when they in turn wait for a job.
_PING_PATIENCE = 0.1
_POLL_SECONDS = 0.02
_HEARTBEAT_SECONDS = 0.1
# Scripts written for Stockfish send `isready` or `quit` right behind a perft or a bench and expect its output first.
_TOOL_PING_PATIENCE = 1.0
_TOOL_QUIT_PATIENCE = 0.25


class Ticket:
    """One request for a job. It is made when the request is read, so that the clock and `stop` apply from then on."""

    def __init__(
        self, *, has_limit: bool = True, infinite: bool = False, ponder: bool = False, is_tool: bool = False
    ) -> None:
        self.control = SearchControl(pondering=ponder)
        self.is_tool = is_tool
        self.is_cancelled = False
        self.waited_for_job = False
        self.done = threading.Event()
        self.has_limit = has_limit
        self.heartbeat: Callable[[], None] = lambda: None
        """The main thread calls it several times a second while the job runs."""
        self._infinite = infinite
        self._released = threading.Event()
        if not infinite and not ponder:
            self._released.set()

    def ends_by_itself(self) -> bool:
        return self.has_limit and self._released.is_set()

    def stop(self) -> None:
        self.control.stop()
        self._released.set()

    def cancel(self) -> None:
        """Stop, for a protocol in which no answer is then wanted."""
        self.is_cancelled = True
        self.stop()

    def ponderhit(self, clock: Clock | None = None) -> None:
        self.control.ponderhit(clock)
        if not self._infinite:
            self._released.set()

    def hold_answer(self) -> None:
        self._released.wait()


class _Command(NamedTuple):
    action: Callable[[], None] | None
    needs_idle: bool
    is_ping: bool
    submitted: float


class Scheduler:
    def __init__(self, report_fault: Callable[[str], None]) -> None:
        self._report_fault = report_fault
        self._commands: deque[_Command] = deque()
        self._changed = threading.Condition()
        self._tickets: deque[Ticket] = deque()
        self._running: Ticket | None = None

    # Called by the reader.

    def submit(self, action: Callable[[], None], *, needs_idle: bool = True) -> None:
        """Queue a command. One that needs an idle engine waits for a bounded job and stops an unbounded one."""
        self._append(_Command(action, needs_idle, False, time.perf_counter()))

    def submit_ping(self, answer: Callable[[], None]) -> None:
        """Queue an answer that keeps its place, unless a job would delay it."""
        self._append(_Command(answer, False, True, time.perf_counter()))

    def submit_job(self, ticket: Ticket, action: Callable[[], None]) -> None:
        """Queue a command that may start a job for `ticket`."""
        while self._tickets and self._tickets[0].done.is_set():
            self._tickets.popleft()
        ticket.waited_for_job = bool(self._tickets)
        self._tickets.append(ticket)

        def start_or_retire() -> None:
            try:
                action()
            finally:
                if self._running is not ticket:
                    ticket.done.set()

        self.submit(start_or_retire)

    def latest_ticket(self) -> Ticket:
        """Return the last ticket read. Steering one that is done, or none at all, has no effect."""
        return self._tickets[-1] if self._tickets else Ticket()

    def cancel_jobs(self) -> None:
        for ticket in self._tickets:
            ticket.cancel()

    def close(self, *, at_once: bool) -> None:
        """End `run` after the commands so far. `at_once` also stops every job that they hold."""
        for ticket in self._tickets if at_once else ():
            if ticket.is_tool:
                ticket.control.stop_after(1000 * _TOOL_QUIT_PATIENCE)
            else:
                ticket.stop()
        self._append(_Command(None, True, False, time.perf_counter()))

    def _append(self, command: _Command) -> None:
        with self._changed:
            self._commands.append(command)
            self._changed.notify()

    # Called by the main thread.

    def run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._commands, None if self.is_idle() else _HEARTBEAT_SECONDS)
                command = self._commands.popleft() if self._commands else None
            if self._running:
                self._attempt(self._running.heartbeat)
            if command is None:
                continue
            if command.needs_idle:
                self._wait_until_idle()
            elif command.is_ping and self._running and self._running.is_tool:
                self._running.done.wait(command.submitted + _TOOL_PING_PATIENCE - time.perf_counter())
            if command.action is None:
                return
            self._attempt(command.action)

    def is_idle(self) -> bool:
        return self._running is None or self._running.done.is_set()

    def start_job(self, ticket: Ticket, work: Callable[[], None]) -> None:
        def run_job() -> None:
            try:
                self._attempt(work)
            finally:
                ticket.done.set()

        self._running = ticket
        try:
            threading.Thread(target=run_job, daemon=True).start()
        except RuntimeError:  # no room for a thread
            run_job()

    def _wait_until_idle(self) -> None:
        ticket = self._running
        if ticket is None:
            return
        if not ticket.ends_by_itself():
            ticket.stop()
        while not ticket.done.wait(_POLL_SECONDS):
            self._attempt(ticket.heartbeat)
            self._answer_overdue_pings(_TOOL_PING_PATIENCE if ticket.is_tool else _PING_PATIENCE)
        self._running = None

    def _answer_overdue_pings(self, patience: float) -> None:
        due = time.perf_counter() - patience
        with self._changed:
            overdue = [command for command in self._commands if command.is_ping and command.submitted <= due]
            for command in overdue:
                self._commands.remove(command)
        for command in overdue:
            if command.action:
                command.action()

    def _attempt(self, action: Callable[[], None]) -> None:
        try:
            action()
        except Exception as fault:
            self._report_fault(describe_fault(fault))


def describe_fault(fault: Exception) -> str:
    """A ValueError is a refusal meant for the user. Anything else is reported too, so that the engine lives on."""
    if isinstance(fault, MemoryError):
        return "out of memory"
    return str(fault) if isinstance(fault, ValueError) else f"unexpected {fault!r}"
