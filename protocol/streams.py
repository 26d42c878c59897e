"""Lines in and lines out, whatever the other end does. All that the protocols do differently on Windows is here."""

import contextlib
import os
import select
import stat
import sys
import threading
import time
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from henka.engine.system import open_without_waiting
from henka.engine.text import without_marks

LINE_LIMIT = 1_000_000
_KEPT_OF_LONG_LINE = 200
_WINDOWS_WATCH_SECONDS = 0.5


class Line(NamedTuple):
    """A line of input. Of one that is too long, `text` is only the beginning."""

    text: str
    is_too_long: bool = False


def read_lines(descriptor: int) -> Iterator[Line]:
    """Yield the lines that are not blank, as soon as each arrives, until the input ends."""
    pending = bytearray()
    while True:
        chunk = _read(descriptor)
        *ends, rest = (chunk or b"\n").replace(b"\r", b"\n").split(b"\n")
        for end in ends:
            pending += end
            is_too_long = len(pending) >= LINE_LIMIT
            kept = pending[:_KEPT_OF_LONG_LINE] if is_too_long else pending
            text = without_marks(_decode(kept)).strip()
            pending.clear()
            if text or is_too_long:
                yield Line(text, is_too_long)
        if not chunk:
            return
        if len(pending) < LINE_LIMIT:
            pending += rest


def _decode(line: bytearray) -> str:
    """On Windows a GUI may send a path in the system's code page, such as Shift-JIS, or in UTF-8."""
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("mbcs" if sys.platform == "win32" else "utf-8", errors="replace")


def _read(descriptor: int) -> bytes:
    while True:
        try:
            return os.read(descriptor, 65536)
        except BlockingIOError:
            select.select([descriptor], [], [])
        except OSError:
            return b""


class Output:
    """Writes whole lines from any thread, and keeps the debug log. The process ends when nobody reads any more."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._lock = threading.Lock()
        self._log_lock = threading.Lock()
        self._log: TextIO | None = None

    def say(self, text: str) -> None:
        data = (text + "\n").encode(errors="replace")
        with self._lock:
            self.log("<", text)
            while data:
                try:
                    data = data[os.write(self._descriptor, data) :]
                except BlockingIOError:
                    select.select([], [self._descriptor], [])
                except OSError:
                    os._exit(0)

    def exit_when_closed(self) -> None:
        """Watch a pipe, because a long search may not write for minutes."""
        try:
            mode = os.fstat(self._descriptor).st_mode
        except OSError:
            os._exit(0)
        if stat.S_ISFIFO(mode):
            threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        if _wait_for_close(self._descriptor):
            os._exit(0)

    def log_to(self, path: str) -> None:
        """Append the dialogue to a file from now on; an empty path ends that."""
        try:
            log = open(path, "a", encoding="utf-8", buffering=1, opener=open_without_waiting) if path else None  # noqa: SIM115
        except (OSError, ValueError) as fault:
            raise ValueError(f"cannot write the log {path!r}: {getattr(fault, 'strerror', fault)}") from None
        with self._log_lock:
            self._close_log()
            self._log = log

    def log(self, direction: str, text: str) -> None:
        if self._log is None:
            return
        now = time.time()
        stamp = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(now)) + f".{int(now % 1 * 1000):03}"
        with self._log_lock:
            try:
                if self._log is not None:
                    self._log.write("".join(f"{stamp} {direction} {line}\n" for line in text.split("\n")))
            except OSError as fault:
                # A full disk must not cost the game.
                self._close_log()
                with contextlib.suppress(OSError):
                    os.write(2, f"henka: the debug log is closed: {fault.strerror}\n".encode())

    def _close_log(self) -> None:
        log, self._log = self._log, None
        if log is not None:
            with contextlib.suppress(OSError):
                log.close()


if sys.platform == "win32":

    def _wait_for_close(descriptor: int) -> bool:
        """Wait until a pipe has no reader, or return False if that cannot be told. Windows gives no notice."""
        time.sleep(_WINDOWS_WATCH_SECONDS)  # the handshake should not wait for these imports
        import ctypes
        import msvcrt

        query = ctypes.windll.ntdll.NtQueryInformationFile
        local_information, disconnected, closing = 24, 1, 4
        pipe = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
        status = (ctypes.c_void_p * 2)()
        facts = (ctypes.c_uint32 * 10)()  # FILE_PIPE_LOCAL_INFORMATION, whose ninth is the state
        while not query(pipe, status, facts, ctypes.sizeof(facts), local_information):
            if facts[8] in (disconnected, closing):
                return True
            time.sleep(_WINDOWS_WATCH_SECONDS)
        return False

else:

    def _wait_for_close(descriptor: int) -> bool:
        watcher = select.poll()
        watcher.register(descriptor, 0)
        return bool(watcher.poll()[0][1] & (select.POLLERR | select.POLLHUP))
