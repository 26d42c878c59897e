"""`henka play`."""

import contextlib
import errno
import os
import signal
import socket
import sys
import threading
import webbrowser
from functools import partial

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.errors import describe_os_error
from henka.adapters.common.values import named_path
from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.entrants.flags import ENGINE_KEYS, add_engine_flags, files_first
from henka.adapters.match.settings import Timeouts
from henka.adapters.record_files import warn_user
from henka.engine import VARIANTS

from .answers import RequestError
from .server.secret import kept_secret, new_secret
from .thinking.engines import EnginePool, Henka
from .thinking.guest import Guest

LOOPBACK = "127.0.0.1"
# A browser keeps its settings by port, so the first choice is always the same.
USUAL_PORT = 8410
_SPARE_PORTS = 20
_TEXT_BROWSERS = ("lynx", "w3m", "links", "elinks", "www-browser")


def main(argv: list[str]) -> int:
    parser = CommandParser(
        "henka play",
        "Play, analyse and watch matches on a board in the browser.\n"
        "--engine offers another engine as the opponent, the analyst and the reviewer.\n\n"
        f"{ENGINE_KEYS}\n  st=SECONDS  nodes=N  depth=N   limit a move, or a position of a review",
        "henka play --variant shogi --engine cmd=./YaneuraOu option.Threads=4",
    )
    folder = partial(named_path, "the folder's name")
    parser.add_argument(
        "folder", nargs="?", type=folder, metavar="DIR", help="a folder of `henka match --out` to watch"
    )
    parser.add_argument("--variant", choices=VARIANTS, help="the game to open (default: the last one played, or bario)")
    parser.add_argument("--port", type=int, help=f"0 for any (default: the first free one from {USUAL_PORT})")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_engine_flags(parser, Timeouts.silence, "wait for a silent or overdue engine")
    arguments = parser.parse_args(files_first(argv))
    if arguments.port is not None and not 0 <= arguments.port <= 65535:
        parser.error(f"--port is from 0 to 65535, not {arguments.port}")

    from .matches import WatchedMatch
    from .server.api import ServerApi
    from .server.app import serve
    from .server.guard import Keys

    try:
        match = WatchedMatch(arguments.folder) if arguments.folder else None
    except RequestError as error:
        raise UsageError(str(error)) from None
    with _listen(arguments.port) as listener, contextlib.ExitStack() as cleanup:
        keys = Keys(_secret(), new_secret())
        supervisor = cleanup.enter_context(Supervisor())
        engines = cleanup.enter_context(contextlib.closing(EnginePool(lambda: Henka(supervisor))))
        cleanup.callback(supervisor.abort)
        try:
            guest = cleanup.enter_context(contextlib.closing(Guest(arguments))) if arguments.engine else None
        except RequestError as error:
            raise UsageError(str(error)) from None
        variant = arguments.variant or (guest.variants[0] if guest and len(guest.variants) < len(VARIANTS) else None)
        address, ticket = (f"http://{LOOPBACK}:{listener.getsockname()[1]}/{key}/" for key in keys)

        def announce() -> None:
            print(address, flush=True)
            print("Henka's board is at this address, which is for you alone. Ctrl-C ends it.", file=sys.stderr)
            if not arguments.no_browser:
                # Other users can read a browser's command line. $BROWSER may be a script that keeps the address.
                opened = address if "BROWSER" in os.environ else ticket
                threading.Thread(target=_open_browser, args=(opened,), daemon=True).start()

        # The server shuts down on either signal and then raises it again. Both are the ordinary way to end.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with contextlib.suppress(KeyboardInterrupt):
            serve(listener, ServerApi(engines, guest, variant, match), keys, announce)
    return 0


def _secret() -> str:
    try:
        return kept_secret()
    except OSError as error:
        warn_user(f"this address will not outlive a restart: {describe_os_error(error)}")
        return new_secret()


def _listen(wanted: int | None) -> socket.socket:
    ports = [*range(USUAL_PORT, USUAL_PORT + _SPARE_PORTS), 0] if wanted is None else [wanted]
    cause = ""
    for port in ports:
        try:
            listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            cause = "it is in use; choose another --port" if error.errno == errno.EADDRINUSE else str(error.strerror)
        else:
            # asyncio turns off Nagle's 40 ms delay only if the protocol is named.
            return socket.socket(listener.family, listener.type, socket.IPPROTO_TCP, listener.detach())
    raise UsageError(f"cannot listen on port {ports[0]}: {cause}")


def _open_browser(address: str) -> None:
    with contextlib.suppress(webbrowser.Error):
        browser = webbrowser.get()
        # A text browser would take over the terminal, and could not show the board.
        is_fit = "BROWSER" in os.environ or getattr(browser, "name", "") not in _TEXT_BROWSERS
        if is_fit and browser.open(address):
            return
    print("No browser could be started: open the address yourself.", file=sys.stderr)
