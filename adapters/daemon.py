"""The engine process: joins stdin and stdout to a session, in the protocol that the first greeting picks."""

import os
import signal
import sys
import threading
from functools import partial
from typing import NoReturn, Protocol

from henka.protocol.dialects import DEFAULT_DIALECT, get_dialect
from henka.protocol.handler import HANDSHAKES, Handler
from henka.protocol.scheduler import describe_fault
from henka.protocol.session import Session, Voice
from henka.protocol.streams import Line, Output, read_lines


class Speaker(Voice, Protocol):
    def command_of(self, line: Line) -> tuple[str, str]: ...
    def read(self, line: Line) -> None: ...


def _speaker_for(greeting: str, session: Session) -> Speaker:
    if greeting == "xboard":
        from .xboard.handler import XboardHandler

        return XboardHandler(session)
    return Handler(session, get_dialect(greeting))


class Daemon:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._output = session.output
        self._scheduler = session.scheduler
        self._speaker = session.voice = _speaker_for(DEFAULT_DIALECT, session)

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
                    self._scheduler.submit(partial(setattr, self._session, "voice", self._speaker), needs_idle=False)
                try:
                    self._speaker.read(line)
                except Exception as fault:
                    self._session.complain(describe_fault(fault))
        finally:
            self._scheduler.close(at_once=has_quit)


def serve(variant: str, *, is_strict: bool = False) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The reader must get its turn promptly while another thread runs Python.
    sys.setswitchinterval(0.0005)
    output = Output(1)
    output.exit_when_closed()
    Daemon(Session(variant, output, is_strict=is_strict)).run()
    # Every write is unbuffered, and a manager should not wait for the interpreter to tidy up.
    os._exit(0)
