"""The command line of `henka connect`."""

import argparse
import getpass
import os
import re
import sys
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.journal import AppendedFile
from henka.adapters.common.output import Output
from henka.adapters.common.progress import write_lines
from henka.adapters.common.text import excerpt
from henka.adapters.common.values import named_path, number, out_path, whole_number
from henka.adapters.engines.log import Log, log_listener
from henka.adapters.entrants.entrant import Entrant, examine, remark
from henka.adapters.entrants.flags import ENGINE_KEYS, add_engine_flags, names_a_limit, read_engine, read_timeouts
from henka.adapters.match.settings import EngineSettings, Timeouts
from henka.engine.records.movement import SHOGI
from henka.engine.system import data_directory
from henka.protocol.options import option_key

from .connection import Server
from .player import Player
from .session import OUTCOMES, Plan, Session

PASSWORD_VARIABLE = "HENKA_PASSWORD"
DEFAULT_PORT = 4081
_ADDRESS = re.compile(r"(?:\[(?P<bracketed>[\w:.%]+)\]|(?P<host>[\w.-]+))(?::(?P<port>.*))?")
_WORD = re.compile(r"[!-~]{1,200}")
_SERVERS_OPTIONS = ("MaxMovesToDraw", "EnteringKingRule")
_DESCRIPTION = f"""\
Play shogi on a server that speaks the CSA protocol, such as floodgate.
The password comes from {PASSWORD_VARIABLE}, or is asked for. The server sets the clock and the rules.

{ENGINE_KEYS}
  ponder=off  depth=N  nodes=N  st=SECONDS"""


def _parser() -> CommandParser:
    parser = CommandParser(
        "henka connect", _DESCRIPTION, "henka connect 127.0.0.1:4081 --user henka --games 2 --out games"
    )
    add = parser.add_argument
    add("address", metavar="HOST:PORT", help=f"the server (default port: {DEFAULT_PORT})")
    add("--user", required=True, metavar="NAME", help="the name to log in with")
    add("--games", metavar="N", default="1", help="how many to play; 0 is no end (default: %(default)s)")
    add("--out", metavar="DIR", type=out_path, help="the folder for the records (default: one in Henka's data folder)")
    add("--floodgate", action="store_true", help="send the score and the line with each move")
    add("--margin", metavar="MS", default="200", help="kept back beyond the measured delay (default: %(default)s)")
    add("--timeout", metavar="SECONDS", default="15", help="wait for an answer that is due (default: %(default)s)")
    add("--retries", metavar="N", default="6", help="new logins in a row before giving up (default: %(default)s)")
    log = partial(named_path, "--log")
    add("--log", metavar="FILE", type=log, help="append the dialogue with the server and the engine")
    add("--variant", type=str.lower, choices=[SHOGI], help=argparse.SUPPRESS)  # `henka-shogi` passes it
    add_engine_flags(parser, Timeouts.silence, "in a game without a clock, a move may take 20 times this")
    return parser


def main(argv: list[str]) -> int:
    flags = _parser().parse_args(argv)
    host, port = _address(flags.address)
    if not _WORD.fullmatch(flags.user):
        raise UsageError(f"--user must be one word in ASCII, not {excerpt(flags.user, 40)!r}")
    settings, timeouts = _engine(flags), read_timeouts(flags)
    timeout = number("--timeout", flags.timeout, least=0.01, most=3600)
    games, retries = whole_number("--games", flags.games), whole_number("--retries", flags.retries)
    margin = number("--margin", flags.margin, most=600_000) / 1000
    # The records get their names later. This one tells now whether the folder can take them.
    records = Output((flags.out or data_directory() / "server-games") / "game.csa", force=True)
    log = flags.log and Output(flags.log, force=True, flag="--log")
    server = Server(host, port, flags.user, _password(flags.user), timeout)
    plan = Plan(server, games, records.path.parent, retries, margin, flags.floodgate)

    def work(entrant: Entrant) -> int:
        with ExitStack() as cleanup:
            records.make_folder()
            write = _open_log(log, cleanup) if log else None
            player = Player(entrant, remark, log_listener(write, "engine"))
            session = Session(plan, player, remark, _announce, log_listener(write, "server"))
            try:
                session.run()
            finally:
                if session.tally:
                    _announce(", ".join(f"{outcome} {session.tally[outcome]}" for outcome in OUTCOMES))
            player.close()
        return 0

    return examine("connect", settings, timeouts, work)


def _announce(text: str) -> None:
    write_lines(sys.stdout, text.splitlines())


def _address(text: str) -> tuple[str, int]:
    if not (found := _ADDRESS.fullmatch(text)):
        # It is not repeated, since it may hold a password.
        raise UsageError("the server's address must be HOST:PORT, like 127.0.0.1:4081 or [::1]:4081")
    port = DEFAULT_PORT if found["port"] is None else whole_number("the port", found["port"], 1, 65535)
    return found["bracketed"] or found["host"], port


def _engine(flags: argparse.Namespace) -> EngineSettings:
    if names_a_limit(flags, ("tc", "byoyomi")):
        raise UsageError("the server sets the clock, so --engine takes neither tc= nor byoyomi=")
    settings = read_engine(flags, defaults=["ponder=on"])
    for name, _ in settings.options:
        if option_key(name) in map(option_key, _SERVERS_OPTIONS):
            raise UsageError(f"the server's game summary sets option.{name}, so leave it out")
    return replace(settings, limit=replace(settings.limit, base=0.0, increment=0.0))


def _password(user: str) -> str:
    password = os.environ.pop(PASSWORD_VARIABLE, "")  # or the engine would inherit it
    if not password:
        if not (sys.stdin and sys.stdin.isatty() and sys.stderr and sys.stderr.isatty()):
            raise UsageError(f"set {PASSWORD_VARIABLE}, since there is no terminal to ask for the password")
        try:
            password = getpass.getpass(f"Password for {user}: ")
        except EOFError:
            raise UsageError("no password was given") from None
    if not _WORD.fullmatch(password := password.strip()):
        raise UsageError("the password must be one word in ASCII")
    return password


def _open_log(log: Output, cleanup: ExitStack) -> Log:
    log.make_folder()
    file: AppendedFile | None = cleanup.enter_context(AppendedFile(log.path))

    def write(text: str) -> None:
        nonlocal file
        try:
            if file:
                file.write(text)
        except CommandError as error:  # which must not cost a game
            remark(f"warning: {error}; the log ends here")
            file = None

    return write
