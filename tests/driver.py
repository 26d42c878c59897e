"""Drives the real engine process."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pexpect
import pytest
from pexpect.popen_spawn import PopenSpawn

# Without `.exe`, which Windows adds by itself. HENKA_PROGRAM names another copy, such as the zip's.
HENKA = os.environ.get("HENKA_PROGRAM") or str(Path(sysconfig.get_path("scripts"), "henka"))
# Only a hang takes this long, however busy the machine.
PATIENCE = 60
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="this needs a terminal, a signal or a file of POSIX")


class Engine:
    """A conversation over pipes, as a manager has it."""

    def __init__(self, variant="shogi", greeting=None):
        self.child = PopenSpawn([HENKA, "--variant", variant], encoding="utf-8", timeout=PATIENCE)
        self.child.delayafterread = 0.0005
        self.greeting_lines = self.ask(greeting, f"{greeting}ok") if greeting else []

    def send(self, *commands):
        self.child.send("".join(f"{command}\n" for command in commands))

    def line(self):
        self.child.expect_exact("\n")
        return self.child.before

    def until(self, start):
        """Return the lines up to and including the first that begins with `start`."""
        lines = [self.line()]
        while not lines[-1].startswith(start):
            lines.append(self.line())
        return lines

    def ask(self, command, start):
        self.send(command)
        return self.until(start)

    def sync(self):
        return self.ask("isready", "readyok")[:-1]

    def finish(self):
        """Close stdin, and return what the engine still says."""
        self.child.sendeof()
        self.child.expect(pexpect.EOF)
        assert self.child.wait() == 0
        return self.child.before.splitlines()

    def kill(self):
        self.child.proc.kill()
        self.child.proc.wait()


def script(commands, variant="shogi", env=None):
    """Pipe a whole script through the engine, which must exit quietly. Return its lines."""
    data = commands if isinstance(commands, bytes) else "".join(f"{command}\n" for command in commands).encode()
    done = subprocess.run([HENKA, "--variant", variant], input=data, capture_output=True, timeout=PATIENCE, env=env)
    assert (done.returncode, done.stderr) == (0, b"")
    lines = done.stdout.decode().splitlines()
    assert not [line for line in lines if "unexpected " in line and "Error(" in line]
    return lines


def starting(start, lines):
    return [line for line in lines if line.startswith(start)]


def errors(lines):
    return starting("info string error: ", lines)


def best_moves(lines):
    return [line.split()[1] for line in starting("bestmove", lines)]


def field(line, name):
    words = line.split()
    return words[words.index(name) + 1]


def score(line):
    words = line.split()
    return " ".join(words[words.index("score") + 1 :][:2])


def last_info(lines):
    return starting("info depth", lines)[-1]
