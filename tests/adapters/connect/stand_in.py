"""A CSA server on loopback, which does with each connection what a test's script says."""

import contextlib
import socket
import threading

from tests.adapters.support import PATIENCE

PASSWORD = "test-600-10F,s3cret"


def summary(side="+", time=("Total_Time:6000",), position=("PI", "+"), **terms):
    terms = {"Format": "Shogi 1.0", "Declaration": "Jishogi 1.1", "Game_ID": "g1", "Your_Turn": side} | terms
    return [
        *["BEGIN Game_Summary", "Protocol_Version:1.2", "Name+:sente", "Name-:gote"],
        *(f"{key}:{value}" for key, value in terms.items() if value is not None),
        *["BEGIN Time", *time, "END Time", "BEGIN Position", *position, "END Position", "END Game_Summary"],
    ]


class Peer:
    def __init__(self, link):
        self.link, self._lines = link, link.makefile("rb")

    def say(self, *lines):
        self.link.sendall("".join(f"{line}\n" for line in lines).encode())

    def line(self):
        raw = self._lines.readline()
        assert raw, "the client has left"
        return raw.decode().removesuffix("\n")

    def hear(self):
        while not (line := self.line()):
            pass
        return line

    def log_in(self):
        assert self.hear() == f"LOGIN me {PASSWORD}"
        self.say("LOGIN:me OK")

    def start(self, *arguments, **terms):
        self.say(*summary(*arguments, **terms))
        assert self.hear().startswith("AGREE")
        self.say("START:g1")

    def echo(self, seconds=1):
        line = self.hear()
        self.say(f"{line.partition(',')[0]},T{seconds}")
        return line

    def resign(self):
        self.say("%TORYO,T1", "#RESIGN", "#WIN")

    def log_out(self):
        assert self.hear() == "LOGOUT"
        self.say("LOGOUT:completed")

    def outwait(self):
        """Say nothing until the client leaves, and return what it said."""
        with contextlib.suppress(ConnectionError):
            return self._lines.read().decode()

    def close(self):
        self._lines.close()
        self.link.close()


@contextlib.contextmanager
def serving(*scripts):
    """Yield the address. Each script gets one connection, and a failure in one is raised at the end."""
    failures = []

    def serve(listener):
        try:
            with listener:
                for script in scripts:
                    link, _ = listener.accept()
                    link.settimeout(PATIENCE)
                    with contextlib.closing(Peer(link)) as peer:
                        script(peer)
        except Exception as failure:
            failures.append(failure)

    listener = socket.create_server(("127.0.0.1", 0))
    listener.settimeout(PATIENCE)
    address = f"127.0.0.1:{listener.getsockname()[1]}"
    thread = threading.Thread(target=serve, args=(listener,), daemon=True)
    thread.start()
    yield address
    thread.join()
    if failures:
        raise failures[0]
