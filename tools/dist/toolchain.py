"""Fetches what a build for another system needs: its CPython from conda-forge, and its packages from PyPI."""

import asyncio
import functools
import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path

import rattler
from rattler.package_streaming import download_and_extract

CHECKOUT = Path(__file__).resolve().parents[2]
WORK = CHECKOUT / "build" / "dist"
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
OLDEST_PYTHON = "3.11"
NEWEST_PYTHON = "3.14"
THIS_PLATFORM = str(rattler.Subdir.current())

_CONDA_CACHE = WORK / "conda"
_CACHES = {"UV_CACHE_DIR": str(WORK / "uv")} | {f"ZIG_{kind}_CACHE_DIR": str(WORK / "zig") for kind in ("GLOBAL", "LOCAL")}
# The oldest systems that the wheels are for, as conda names them.
_SYSTEMS = {"linux": {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"}, "osx": {"__unix": "0", "__osx": "11.0"}, "win": {"__win": "10"}}


class BuildError(Exception):
    pass


def run(*command: str | Path, **variables: str) -> None:
    """Run a program in the checkout, quietly unless it fails."""
    how = {"cwd": CHECKOUT, "env": os.environ | _CACHES | variables, "errors": "replace"}
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **how)
    if done.returncode:
        raise BuildError(f"{done.stdout}{shlex.join(map(str, command))} failed")


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


@functools.cache
def conda_records(platform: str, spec: str) -> list[rattler.RepoDataRecord]:
    """Return a package and all that it needs."""
    system = [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0"))
        for name, version in _SYSTEMS[platform.split("-")[0]].items()
    ]
    gateway = rattler.Gateway(_CONDA_CACHE / "index")
    return asyncio.run(rattler.solve(["conda-forge"], [spec], gateway, [platform, "noarch"], virtual_packages=system))


def unpacked(record: rattler.RepoDataRecord) -> Path:
    """Return a package's own files. Unlike installing it, this works for any system."""
    folder = _CONDA_CACHE / record.subdir / record.file_name
    if not folder.exists():
        draft = emptied(_CONDA_CACHE / "draft")
        asyncio.run(download_and_extract(rattler.Client.default_client(), record.url, draft, record.sha256))
        folder.parent.mkdir(exist_ok=True)
        draft.rename(folder)
    return folder


@functools.cache
def conda_prefix(platform: str, spec: str) -> Path:
    prefix = _CONDA_CACHE / platform / spec.replace("=", "-")
    how = {"platform": rattler.Subdir(platform), "execute_link_scripts": False, "show_progress": False}
    asyncio.run(rattler.install(conda_records(platform, spec), prefix, _CONDA_CACHE / "packages", **how))
    return prefix


def cpython(platform: str, version: str) -> Path:
    return conda_prefix(platform, f"python={version}")


def cpython_headers(platform: str) -> Path:
    """Return a folder with the oldest CPython's `include`, and for Windows its `libs`."""
    records = conda_records(platform, f"python={OLDEST_PYTHON}")
    return unpacked(next(record for record in records if record.name.normalized == "python"))


def newest_python() -> Path:
    return cpython(THIS_PLATFORM, NEWEST_PYTHON) / "bin" / "python"


def install_for(system: str, python: str, folder: Path, requirements: Sequence[str | Path]) -> None:
    """Install wheels for another system, as uv names it, into a plain folder."""
    target = ["--python", sys.executable, "--python-platform", system, "--python-version", python, "--target", folder]
    run(sys.executable, "-m", "uv", "pip", "install", "--only-binary", ":all:", *target, *requirements)
