"""Lines to and from a server that may be slow, silent, rude or gone. Every wait has a deadline by `perf_counter`."""

import contextlib
import math
import queue
import re
import socket
import threading
from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

from henka.adapters.common.text import excerpt
from henka.adapters.engines.process import RECEIVED, SENT, Listener

KEEP_ALIVE = 30.0  # seconds; the protocol forbids less
LONGEST_LINE = 1 << 16
MOST_IDLE_LINES = 10_000
# A server that may be alive is waited for so many times the timeout.
PATIENCE_FACTOR = 20
_LINES_SHOWN = 5
_BACKLOG = 1000
_MASK = "****"
_UNMISTAKABLE_LENGTH = 6
# The protocol's own words and numbers: a game's terms and name, its board, a verdict, and a move with our score.
_PROTOCOL_LINE = re.compile(
    r"(?:(?:Protocol|Total|Time|Least|Max|Your|To|Rematch|Game)_\w+|Format|Byoyomi|Increment|Delay|Name[+-]|START):\S+"
    r"|(?:Format|Declaration):\w+ [\d.]+|(?:BEGIN|END|AGREE) \S+|LOGIN:\S+ OK|P[1-9I+-][-+*\dA-Z ]*|[#%][A-Z_]+"
    r"|[+-]\d{4}[A-Z]{2}(?:,T[\d.]+|,'\* .*)?"
)
_PULSE = 0.25  # on Windows a signal is handled only between waits


class DroppedError(Exception):
    """The connection is of no more use. The message says why."""


class Server(NamedTuple):
    host: str
    port: int
    user: str
    password: str
    timeout: float
    """The seconds that it gets for an answer that is due."""

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def __repr__(self) -> str:
        return f"<Server {self}>"

    def hide(self, text: str) -> str:
        """Take the password out. shogi-server's is a game's name, a comma and the secret."""
        secret = self.password.partition(",")[2] or self.password
        if len(secret) >= _UNMISTAKABLE_LENGTH:
            return text.replace(self.password, _MASK).replace(secret, _MASK)
        # A short one turns up by chance, and a mask in a line that can be guessed would give it away.
        if secret != self.password:
            text = text.replace(self.password, _MASK)
        return text if _PROTOCOL_LINE.fullmatch(text) else re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", _MASK, text)


class Line(NamedTuple):
    text: str
    heard_at: float


class Connection:
    """A thread connects and reads, so that a line's time of arrival is exact and no wait blocks Ctrl-C."""

    def __init__(self, server: Server, say: Callable[[str], None], listener: Listener | None = None) -> None:
        self.server = server
        self._say, self._listener = say, listener
        self._socket: socket.socket | None = None
        self._arrivals: queue.Queue[Line | DroppedError] = queue.Queue(_BACKLOG)
        self._is_closed = False
        self._heard_at = self._sent_at = perf_counter()
        self._pinged_at = -math.inf
        self._unanswered_since = math.inf  # of keep-alives
        self._answers_pings = False
        self._idle_lines = self._shown = 0
        threading.Thread(target=self._run, daemon=True).start()

    def await_opening(self) -> None:
        deadline = perf_counter() + self.server.timeout
        while self._take(deadline) is None:
            if perf_counter() >= deadline:
                raise DroppedError(f"cannot reach {self.server}: no answer in {self.server.timeout:g} s")

    def close(self) -> None:
        self._is_closed = True
        if self._socket:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def send(self, text: str) -> None:
        """A failure shows when reading, after whatever the server has still said."""
        assert self._socket
        self._sent_at = perf_counter()
        try:
            self._socket.sendall(f"{text}\n".encode())
        except OSError:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
        self._log(SENT, text)

    def read(self, until: float) -> Line | None:
        """Return the next line that is not empty, or None at that moment. Keep the line alive meanwhile."""
        while True:
            if perf_counter() - self._sent_at >= KEEP_ALIVE:
                self._ping()
            if line := self._take(until):
                self._heard_at = line.heard_at
                self._answers_pings |= not line.text and self._unanswered_since < math.inf
                self._unanswered_since = math.inf
                if line.text:
                    self._log(RECEIVED, line.text)
                    return line
                self._count_idle_line()
            if (line.heard_at if line else perf_counter()) >= until:
                return None

    def expect_life(self, due: float, awaited: str) -> None:
        """Raise `DroppedError` if the server seems dead. What is `awaited` was due by that moment, if by any.

        To leave a game loses it, so a server that still answers is given long: it may be slow to see a flag fall.
        """
        now, timeout = perf_counter(), self.server.timeout
        if now > due + timeout / 3:
            self._ping()
        silence = now - self._unanswered_since
        if due == math.inf:
            is_dead = silence > timeout * (1 if self._answers_pings else PATIENCE_FACTOR)
        else:
            is_dead = (now > due + timeout and silence > timeout) or now > due + timeout * PATIENCE_FACTOR
        if is_dead and silence > timeout:
            raise DroppedError(f"the server has been silent for {now - self._heard_at:.0f} s, and sent no {awaited}")
        if is_dead:
            raise DroppedError(f"the server's {awaited} is {now - due:.0f} s overdue")

    def ping_soon(self) -> None:
        """Bring the next keep-alive forward, unless something is sent first."""
        self._sent_at = perf_counter() - KEEP_ALIVE + _PULSE

    def pass_over(self, line: Line) -> None:
        """Note a line that means nothing here."""
        self._shown += 1
        if self._shown <= _LINES_SHOWN:
            self._say(f"the server says: {self.shown(line.text)}")
        self._count_idle_line()

    def note_progress(self) -> None:
        self._idle_lines = 0

    def shown(self, text: str) -> str:
        return excerpt(self.server.hide(text))

    def _count_idle_line(self) -> None:
        self._idle_lines += 1
        if self._idle_lines > MOST_IDLE_LINES:
            raise DroppedError(f"the server sent over {MOST_IDLE_LINES:,} lines that mean nothing")

    def _ping(self) -> None:
        if perf_counter() - self._pinged_at >= KEEP_ALIVE:
            self._pinged_at = perf_counter()
            self._unanswered_since = min(self._unanswered_since, self._pinged_at)
            self.send("")

    def _log(self, direction: str, text: str) -> None:
        if self._listener:
            self._listener(direction, [self.server.hide(text).encode()])

    def _take(self, until: float) -> Line | None:
        try:
            arrival = self._arrivals.get(timeout=max(min(until - perf_counter(), _PULSE), 0))
        except queue.Empty:
            return None
        if isinstance(arrival, DroppedError):
            raise arrival
        return arrival

    def _run(self) -> None:
        try:
            link = socket.create_connection((self.server.host, self.server.port), self.server.timeout)
        except (OSError, UnicodeError) as error:
            return self._deliver(DroppedError(f"cannot reach {self.server}: {_cause(error)}"))
        try:
            with link:
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._socket = link
                self._deliver(Line("", perf_counter()))
                cause = self._receive(link)
        except OSError as error:
            cause = f"the connection broke: {_cause(error)}"
        return self._deliver(DroppedError(cause))

    def _receive(self, link: socket.socket) -> str:
        """Deliver lines, and return why no more will come."""
        unfinished = b""
        while not self._is_closed:
            try:
                chunk = link.recv(LONGEST_LINE)
            except TimeoutError as error:
                if error.errno:  # the system's own, for a dead peer
                    raise
                continue
            if not chunk:
                break
            moment = perf_counter()
            *lines, unfinished = (unfinished + chunk).split(b"\n")
            if max(map(len, [*lines, unfinished])) > LONGEST_LINE:
                return f"the server sent a line of over {LONGEST_LINE >> 10} KB"
            for line in lines:
                self._deliver(Line(line.decode(errors="replace").strip(), moment))
        return "the server closed the connection"

    def _deliver(self, arrival: Line | DroppedError) -> None:
        while not self._is_closed:
            with contextlib.suppress(queue.Full):
                return self._arrivals.put(arrival, timeout=_PULSE)


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
