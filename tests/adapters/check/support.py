"""Running `henka check` and `henka suite` on engines that misbehave."""

import shlex
import subprocess
import sys
from pathlib import Path

# However busy the machine is, no answer takes this long.
AMPLE_MS = "120000"
PATIENT = ["--startup-ms", AMPLE_MS, "--ping-ms", AMPLE_MS, "--stall-ms", AMPLE_MS]
# For an answer that never comes.
BRIEF = ["--stall-ms", "100"]


def faulty(fault="", *settings):
    """Return the words that enter faulty_engine.py."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return [
        "--engine",
        f"cmd={join([sys.executable, str(Path(__file__).with_name('faulty_engine.py')), fault])}",
        *settings,
    ]
