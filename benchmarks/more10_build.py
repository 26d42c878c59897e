"""Measures a build of the whole MORE10 tablebase: time, peak memory and size on disk.

python benchmarks/more10_build.py --threads 2
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--threads", default="2")
    threads = parser.parse_args().threads
    with tempfile.TemporaryDirectory() as folder:
        started = time.monotonic()
        command = [sys.executable, "-P", "-m", "henka.adapters.cli", "solve", "--folder", folder, "--threads", threads]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds = time.monotonic() - started
        size = sum(path.stat().st_size for path in Path(folder).iterdir())
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{seconds:.1f} s, {peak / 1e6:.0f} MB of memory at the peak, {size / 1e6:.1f} MB on disk")


if __name__ == "__main__":
    main()
