"""The speed of Clang's builds beside GCC's, and the zip's launch under Wine beside a bare python.exe."""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from statistics import median

from henka.engine import VARIANTS
from tools.dist.wheels import build_native_wheel, build_wheel
from tools.dist.windows_zip import build_zip
from tools.dist.wine import Wine

BENCH_ROUNDS = 7
LAUNCHES = 10


def unpacked(archive: Path, folder: Path) -> Path:
    with zipfile.ZipFile(archive) as packed:
        packed.extractall(folder)
    return folder


def nodes_a_second(build: Path, variant: str) -> float:
    """Run `bench`, and divide by its processor time."""
    command = [sys.executable, "-S", "-P", "-m", "henka.adapters.cli", "--variant", variant]
    how = {"env": os.environ | {"PYTHONPATH": str(build)}, "text": True, "capture_output": True, "check": True}

    def spend(commands: str) -> tuple[str, float]:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        said = subprocess.run(command, input=commands, **how).stdout
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return said, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    _, launch = spend("isready\n")
    said, seconds = spend("isready\nbench\n")
    (nodes,) = re.findall(r"Nodes searched\s*: (\d+)", said)
    return int(nodes) / (seconds - launch)


def compare_compilers(scratch: Path) -> None:
    wheels = {name: build_native_wheel(name) for name in ("gcc", "clang")} | {"zig": build_wheel("linux-x86_64")}
    builds = {name: unpacked(wheel, scratch / name) for name, wheel in wheels.items()}
    print(f"Thousands of nodes a second of processor time in bench, the best of {BENCH_ROUNDS} interleaved rounds:")
    for variant in VARIANTS:
        rounds = [{name: nodes_a_second(build, variant) for name, build in builds.items()} for _ in range(BENCH_ROUNDS)]
        best = {name: max(each[name] for each in rounds) for name in builds}
        shown = [f"{name} {speed / 1000:,.0f} ({speed / best['gcc']:.2f})" for name, speed in best.items()]
        print(f"  {variant}: {', '.join(shown)}")


def milliseconds_to_usiok(wine: Wine, *command: str | Path) -> float:
    started = time.perf_counter()
    # Under Wine, CPython does not start if a standard stream is a file.
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(["wine", *command], bufsize=0, env=wine.environment, **pipes) as process:
        assert process.stdin and process.stdout
        process.stdin.write(b"usi\n")
        with open(process.stdout.fileno(), "rb", closefd=False) as lines:
            if not any(line.startswith(b"usiok") for line in lines):
                sys.exit(f"{command[0]} did not answer")
        return 1000 * (time.perf_counter() - started)


def compare_launches(scratch: Path) -> None:
    (root,) = unpacked(build_zip(), scratch / "zip").iterdir()
    commands: dict[str, list[str | Path]] = {
        "bare python.exe": [root / "runtime" / "python.exe", "-c", "input(); print('usiok', flush=True)"],
        "henka-shogi.exe": [root / "henka-shogi.exe"],
    }
    with Wine() as wine:
        rounds = [
            {name: milliseconds_to_usiok(wine, *each) for name, each in commands.items()} for _ in range(LAUNCHES)
        ]
    print(f"Milliseconds from launch to usiok under Wine, {LAUNCHES} interleaved rounds:")
    for name in commands:
        times = [each[name] for each in rounds]
        print(f"  {name}: median {median(times):.0f}, least {min(times):.0f}")


def main() -> None:
    comparisons = {"compilers": compare_compilers, "launch": compare_launches}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", choices=comparisons)
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as scratch:
        for name in [only] if only else comparisons:
            comparisons[name](Path(scratch))


if __name__ == "__main__":
    main()
