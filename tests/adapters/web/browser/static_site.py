"""The folder of `make site`, on a file server that knows nothing of it."""

import contextlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

BUILT = Path(__file__).parents[4] / "dist" / "site"
SUBFOLDER = "/some/where else/"


class _Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        inside = path.replace("%20", " ").partition(SUBFOLDER)[2] if path.startswith("/some/") else "nothing"
        return super().translate_path(f"/{inside}")

    def copyfile(self, source, outputfile):
        with contextlib.suppress(ConnectionError):  # a tab has been closed
            super().copyfile(source, outputfile)
        self.server.sent.append((Path(source.name).name, source.tell()))

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class Site:
    """`sent` lists the name and the size of each file that has been served."""

    def __init__(self, server):
        self.url = self.public_url = f"http://127.0.0.1:{server.server_port}{SUBFOLDER.replace(' ', '%20')}"
        self.sent = server.sent = []


@contextlib.contextmanager
def hosting(folder=BUILT):
    with _Server(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        site = Site(server)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()
