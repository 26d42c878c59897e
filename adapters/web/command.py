"""`henka play`."""

import contextlib
import errno
import os
import signal
import socket
import sys
import threading
import webbrowser
from pathlib import Path

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.errors import describe_os_error
from henka.adapters.record_files import warn_user
from henka.engine import VARIANTS

from .server.secret import kept_secret, new_secret

LOOPBACK = "127.0.0.1"
# A browser keeps its settings by port, so the first choice is always the same.
USUAL_PORT = 8410
_SPARE_PORTS = 20
_TEXT_BROWSERS = ("lynx", "w3m", "links", "elinks", "www-browser")


def main(argv: list[str]) -> int:
    parser = CommandParser(
        "henka play",
        "Play, analyse and watch matches on a board in the browser.",
        "henka play --variant more10",
    )
    parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="a folder of `henka match --out` to watch")
    parser.add_argument("--variant", choices=VARIANTS, help="the game to open (default: the last one played, or bario)")
    parser.add_argument("--port", type=int, help=f"0 for any (default: the first free one from {USUAL_PORT})")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    arguments = parser.parse_args(argv)
    if arguments.port is not None and not 0 <= arguments.port <= 65535:
        parser.error(f"--port is from 0 to 65535, not {arguments.port}")

    from .answers import RequestError
    from .api import Api
    from .matches import WatchedMatch
    from .server.app import serve
    from .server.guard import Keys
    from .thinking.engines import EnginePool

    try:
        match = WatchedMatch(arguments.folder) if arguments.folder else None
    except RequestError as error:
        raise UsageError(str(error)) from None
    with _listen(arguments.port) as listener, contextlib.closing(EnginePool()) as engines:
        keys = Keys(_secret(), new_secret())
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
            serve(listener, Api(engines, arguments.variant, match), keys, announce)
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
