"""The wheels and the source archive. setup.py compiles for another system with zig."""

import functools
import sys
from pathlib import Path
from typing import NamedTuple

from .toolchain import WORK, cpython_headers, emptied, run


class Target(NamedTuple):
    zig: str
    conda: str
    tag: str


TARGETS = {
    "linux-x86_64": Target("x86_64-linux-gnu.2.17", "linux-64", "manylinux_2_17_x86_64"),
    "linux-arm64": Target("aarch64-linux-gnu.2.17", "linux-aarch64", "manylinux_2_17_aarch64"),
    "windows-x86_64": Target("x86_64-windows-gnu", "win-64", "win_amd64"),
    "macos-arm64": Target("aarch64-macos.11.0", "osx-arm64", "macosx_11_0_arm64"),
    "macos-x86_64": Target("x86_64-macos.11.0", "osx-64", "macosx_11_0_x86_64"),
}


def _wheel(name: str, *flags: str, **variables: str) -> Path:
    """Each is built in a folder of its own, so that it takes in no other's files."""
    folder = emptied(WORK / name)
    steps = ["build", "--build-base", folder, "bdist_wheel", "--dist-dir", folder, *flags]
    run(sys.executable, "setup.py", *steps, **variables)
    return next(folder.glob("*.whl"))


@functools.cache
def build_wheel(name: str) -> Path:
    target = TARGETS[name]
    python = str(cpython_headers(target.conda))
    return _wheel(name, "--plat-name", target.tag, HENKA_TARGET=target.zig, HENKA_TARGET_PYTHON=python)


@functools.cache
def build_native_wheel(compiler: str) -> Path:
    """Build as `pip install .` would on this machine."""
    return _wheel(compiler, CC=compiler)


def build_sdist() -> Path:
    folder = emptied(WORK / "sdist")
    run(sys.executable, "setup.py", "sdist", "--dist-dir", folder)
    return next(folder.iterdir())
