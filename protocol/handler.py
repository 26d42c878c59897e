"""The commands of the USI and UCI family. A dialect only spells."""

from collections.abc import Callable
from functools import partial

from henka.engine.notation import split_position_command
from henka.engine.text import quoted
from henka.engine.version import full_name

from .dialects import DIALECTS, Dialect
from .go import GoJob
from .options import options_of, set_option
from .requests import GoRequest, parse_setoption
from .scheduler import Ticket
from .session import Session
from .streams import LINE_LIMIT, Line
from .tools import bench_lines, describe

HANDSHAKES = (*DIALECTS, "xboard")
TOO_LONG = f"the line is too long: the limit is {LINE_LIMIT // 1_000_000} MB"


class Handler:
    """`read` runs on the reader's thread: it steers the search at once, and queues everything else."""

    def __init__(self, session: Session, dialect: Dialect) -> None:
        self.name = dialect.name
        self.declares = dialect.declares
        self._latest_go: GoJob | None = None
        self._session = session
        self._dialect = dialect
        self._scheduler = session.scheduler
        self._say = session.output.say
        # Each takes the text after the command's name.
        self._on_reading: dict[str, Callable[[str], None]] = {
            "go": self._read_go,
            "bench": self._read_bench,
            "stop": lambda _: self._scheduler.latest_ticket().stop(),
            "gameover": self._read_gameover,
            "ponderhit": self._read_ponderhit,
            "isready": lambda _: self._scheduler.submit_ping(self._ready),
            "debug": lambda _: None,
            "register": lambda _: None,
        }
        self._in_order: dict[str, Callable[[str], None]] = {
            "position": self._position,
            "setoption": lambda text: set_option(session, *parse_setoption(text)),
            "d": lambda _: self._say(describe(session)),
            "eval": self._eval,
            **{f"{family}newgame": lambda _: session.engine.clear() for family in DIALECTS},
            **{handshake: partial(self._handshake, handshake) for handshake in HANDSHAKES},
            **dialect.commands(session),
        }

    def command_of(self, line: Line) -> tuple[str, str]:
        """Return the first known command in a line and the text after it. Words before it are skipped, as UCI asks."""
        rest = line.text
        for _ in range(8):
            word, rest = [*rest.split(maxsplit=1), "", ""][:2]
            if word in self._on_reading or word in self._in_order or word == "quit":
                return word, rest
        return "", ""

    def read(self, line: Line) -> None:
        command, text = self.command_of(line)
        if line.is_too_long:
            self._refuse(TOO_LONG)
            if command == "position":
                self._scheduler.submit(self._session.forget_position)
            elif command == "go":
                self._read_go("depth 1")
            elif command in self._dialect.commands(self._session):
                self._scheduler.submit(partial(self._in_order[command], text))
        elif command in self._on_reading:
            self._on_reading[command](text)
        elif command in self._in_order:
            self._scheduler.submit(partial(self._in_order[command], text))
        else:
            self._refuse(f"unknown command {quoted(line.text)}")

    def error_line(self, cause: str) -> str:
        return self.news_line(f"error: {cause}")

    def news_line(self, news: str) -> str:
        return f"info string {news}"

    def _refuse(self, cause: str) -> None:
        # A strict session ends here, so the search before it must have its say first.
        self._scheduler.submit(partial(self._session.complain, cause), needs_idle=self._session.is_strict)

    def _ready(self) -> None:
        self._session.get_ready()
        self._say("readyok")

    def _handshake(self, greeting: str, _: str) -> None:
        if greeting != self.name:
            raise ValueError(f"this session speaks {self.name.upper()}: start another for {greeting}")
        self._say(f"id name {full_name()}\nid author the Henka developers")
        self._say("\n".join(map(self._dialect.declaration, options_of(self._session))))
        self._say(f"{self.name}ok")

    def _eval(self, _: str) -> None:
        self._say(f"Evaluation: {self._session.engine.evaluate(self._session.board)} cp for the side to move")

    def _position(self, text: str) -> None:
        try:
            start, moves = split_position_command(text.split())
        except ValueError:
            self._session.forget_position()
            raise
        self._session.set_position(start, moves)

    def _read_go(self, text: str) -> None:
        job = self._latest_go = GoJob(self._session, self._dialect, GoRequest(text.split()))
        self._scheduler.submit_job(job.ticket, job.start)

    def _read_ponderhit(self, text: str) -> None:
        clocks = GoRequest(text.split())
        for fault in clocks.faults:
            self._refuse(fault)
        if self._latest_go:
            self._latest_go.ponderhit(clocks)

    def _read_gameover(self, _: str) -> None:
        self._scheduler.latest_ticket().stop()
        # No `isready` follows `usinewgame`, so clearing a large table there would cost the first move's time.
        self._scheduler.submit(self._session.engine.clear)

    def _read_bench(self, text: str) -> None:
        ticket = Ticket(is_tool=True)
        depth = GoRequest(text.split()).whole("depth")

        def bench() -> None:
            for line in bench_lines(self._session.variant, depth, ticket.control):
                self._say(line)

        self._scheduler.submit_job(ticket, partial(self._scheduler.start_job, ticket, bench))
