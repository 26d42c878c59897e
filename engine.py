"""Runs `henka` from a checkout: `python engine.py --variant more10`."""

import importlib.util
import os
import shlex
import sys

CHECKOUT = os.path.dirname(os.path.abspath(__file__))
IS_WINDOWS = sys.platform == "win32"
PROGRAMS = os.path.join(CHECKOUT, ".venv", "Scripts" if IS_WINDOWS else "bin")
SUFFIX = ".exe" if IS_WINDOWS else ""


def build_command() -> str:
    if IS_WINDOWS:
        return f'"{sys.executable}" -m pip install --editable "{CHECKOUT}"'
    return f"make -C {shlex.quote(CHECKOUT)} build"


def become(command: list[str]) -> None:
    if not IS_WINDOWS:
        os.execv(command[0], command)
    # There `execv` would return to the caller at once, and leave the engine running behind its back.
    import signal
    import subprocess

    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    is_built = os.path.exists(os.path.join(PROGRAMS, f"henka{SUFFIX}"))
    if not is_built and importlib.util.find_spec("henka") is None:
        sys.exit(f"henka is not built yet. Run: {build_command()}")
    python = os.path.join(PROGRAMS, f"python{SUFFIX}") if is_built else sys.executable
    become([python, "-P", "-m", "henka.adapters.cli", *sys.argv[1:]])
