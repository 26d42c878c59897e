"""The engine process: joins stdin and stdout to a session, in the protocol that the first greeting picks."""

import os
import signal
import sys
import threading
from typing import NoReturn, Protocol

from henka.protocol.dialects import DEFAULT_DIALECT, get_dialect
from henka.protocol.handler import HANDSHAKES, Handler
from henka.protocol.scheduler import Scheduler
from henka.protocol.session import Session
from henka.protocol.streams import Line, Output, read_lines


class Speaker(Protocol):
    def command_of(self, line: Line) -> tuple[str, str]: ...
    def read(self, line: Line) -> None: ...
    def complain(self, cause: str) -> None: ...


def _speaker_for(greeting: str, session: Session) -> Speaker:
    if greeting == "xboard":
        from .xboard.handler import XboardHandler

        return XboardHandler(session)
    return Handler(session, get_dialect(greeting))


class Daemon:
    def __init__(self, variant: str, output: Output) -> None:
        self._output = output
        self._scheduler = Scheduler(lambda cause: self._speaker.complain(cause))
        self._session = Session(variant, output, self._scheduler)
        self._speaker = _speaker_for(DEFAULT_DIALECT, self._session)

    def run(self) -> None:
        threading.Thread(target=self._read, daemon=True).start()
        self._scheduler.run()

    def _read(self) -> None:
        is_greeted = False
        has_quit = False
        try:
            for line in read_lines(0):
                self._output.log(">", line.text)
                command = "" if line.is_too_long else self._speaker.command_of(line)[0]
                if command == "quit":
                    has_quit = True
                    break
                if command in HANDSHAKES and not is_greeted:
                    is_greeted = True
                    self._speaker = _speaker_for(command, self._session)
                self._speaker.read(line)
        finally:
            self._scheduler.close(at_once=has_quit)


def serve(variant: str) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The reader must get its turn promptly while another thread runs Python.
    sys.setswitchinterval(0.0005)
    output = Output(1)
    output.exit_when_closed()
    Daemon(variant, output).run()
    # Every write is unbuffered, and a manager should not wait for the interpreter to tidy up.
    os._exit(0)
