"""Runs `henka` from a checkout: `python engine.py --variant more10`."""

import importlib.util
import os
import shlex
import sys

CHECKOUT = os.path.dirname(os.path.abspath(__file__))
VENV_PYTHON = os.path.join(CHECKOUT, ".venv", "bin", "python")

if __name__ == "__main__":
    is_built = os.path.exists(os.path.join(CHECKOUT, ".venv", "bin", "henka"))
    if not is_built and importlib.util.find_spec("henka") is None:
        sys.exit(f"henka is not built yet. Run: make -C {shlex.quote(CHECKOUT)} build")
    python = VENV_PYTHON if is_built else sys.executable
    os.execv(python, [python, "-P", "-m", "henka.adapters.cli", *sys.argv[1:]])
