"""Frozen copies of Henka. A build is a folder that `python -I -S FOLDER` runs, named by a digest of its files."""

import hashlib
import importlib.machinery
import importlib.util
import io
import os
import platform
import re
import shutil
import sys
import sysconfig
import zipfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.scratch import scratch_folder
from henka.adapters.common.system import VENV_PYTHON
from henka.adapters.common.text import excerpt
from henka.adapters.engines.supervisor import Supervisor
from henka.engine.system import cache_directory
from henka.engine.version import COMMIT_FILE, built_commit

PACKAGES = ("engine", "protocol", "adapters")
LAUNCHER = b'import runpy\n\nrunpy.run_module("henka.adapters.cli", run_name="__main__")\n'
PLATFORM = f"{sys.platform}-{platform.machine().lower()}"
_DRAFT = ".new-"
_COMPILED = (".so", ".pyd")
_SOURCE_ROOT = Path(__file__).resolve().parents[3]


@dataclass(frozen=True)
class Build:
    folder: Path
    commit: str | None = None
    dirty: bool = False  # it holds changes beyond the commit
    stale_source: str | None = None  # a file of the core that has changed since it was compiled


def engine_command(folder: Path, variant: str) -> list[str]:
    # Isolated and without site-packages, so that no part of the installed Henka can leak in.
    return [sys.executable, "-I", "-S", str(folder), "--variant", variant]


def check_python(folder: Path, name: str) -> None:
    """Name the cause if a build's core cannot be imported here."""
    tags = {path.name[path.name.index(".") :] for path in _compiled_cores(folder / "henka")}
    if tags and tags.isdisjoint(importlib.machinery.EXTENSION_SUFFIXES):
        tag = min(tags)
        version = re.match(r"\.(?:cpython-|cp)(3)(\d+)", tag)
        needed = f"Python {version[1]}.{version[2]}" if version else "another system"
        raise CommandError(
            f"the build of engine {name!r} was compiled for {needed} (*{tag}), and this is Python "
            f"{platform.python_version()} on {PLATFORM}; run the match with the Python that began it"
        )


def _compiled_cores(root: Path) -> list[Path]:
    return [path for path in (root / "engine" / "core").glob("_*") if path.suffix in _COMPILED]


def stale_source(root: Path) -> str | None:
    """Return a file of a checkout's core that is newer than what was compiled from it."""
    cores = _compiled_cores(root)
    if not cores or not (root / "setup.py").exists():
        return None  # an installer writes files in any order
    sources = [
        path
        for path in _tree(root / "engine")
        if path.suffix in (".py", ".pyx", ".pxi", ".h", ".c")
        and ("core" in path.relative_to(root).parts or path.name == "constants.py")
    ]
    newest = max([root / "setup.py", *sources], key=os.path.getmtime)
    is_stale = os.path.getmtime(newest) > max(map(os.path.getmtime, cores))
    return newest.relative_to(root).as_posix() if is_stale else None


def digest(folder: Path) -> str:
    """Two commits that differ in no file of the package give the same build."""
    summed = hashlib.sha256()
    for path in (path for path in _files(folder) if path.name != COMMIT_FILE):
        summed.update(path.relative_to(folder).as_posix().encode() + b"\0" + hashlib.sha256(path.read_bytes()).digest())
    return summed.hexdigest()[:16]


def copy_build(source: Path, parent: Path) -> Path:
    """Copy a build into `parent`, unless it is there already."""
    return _place(parent, lambda draft: _copy(source, draft, sync=True))


def drop_unused(parent: Path, used: Collection[str]) -> None:
    """Remove what a killed run left among a match's builds. The caller has the match's lock."""
    for folder in list(parent.glob("*")):
        is_build = re.fullmatch("[0-9a-f]{16}", folder.name) and (folder / "__main__.py").exists()
        if folder.name.startswith(_DRAFT) or (is_build and folder.name not in used):
            shutil.rmtree(folder, ignore_errors=True)


def drop_bytecode(folder: Path) -> None:
    """Python may leave half a .pyc on a full disk, and would then fail on it for ever."""
    for cache in list(folder.rglob("__pycache__")):
        shutil.rmtree(cache, ignore_errors=True)


def pack(folder: Path) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in _files(folder):
            archive.write(path, path.relative_to(folder))
    return packed.getvalue()


def unpack(packed: bytes, parent: Path) -> Path:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return _place(parent, archive.extractall)


def snapshot_working_build(supervisor: Supervisor, parent: Path) -> Build:
    commit, is_dirty = built_commit()
    if (_SOURCE_ROOT / ".git").exists():  # its Python may have changed since it was built
        commit = _git(supervisor, _SOURCE_ROOT, "rev-parse", "--verify", "HEAD")
        is_dirty = bool(_git(supervisor, _SOURCE_ROOT, "--no-optional-locks", "status", "--porcelain", "--", *PACKAGES))
    return Build(_freeze(_SOURCE_ROOT, parent, commit, is_dirty), commit, is_dirty, stale_source(_SOURCE_ROOT))


def resolve_revision(supervisor: Supervisor, revision: str, directory: str | None) -> tuple[Path, str]:
    """Return the repository and the commit. The checkout that we are in comes before the one that we run from."""
    if not shutil.which("git"):
        raise UsageError(f"git={revision} needs git, which is not installed")
    for place in (Path(directory or "."), _SOURCE_ROOT):
        root = _git(supervisor, place, "rev-parse", "--show-toplevel")
        if root and all((Path(root) / name).exists() for name in (*PACKAGES, "pyproject.toml")):
            wanted = f"{revision}^{{commit}}"
            commit = _git(supervisor, Path(root), "rev-parse", "--verify", "--end-of-options", wanted)
            if not commit:
                raise UsageError(f"git={revision}: no such revision in {root}")
            return Path(root), commit
    raise UsageError(f"git={revision} needs a checkout of Henka; run the match in one, or name one with dir=")


def build_commit(supervisor: Supervisor, repository: Path, commit: str, say: Callable[[str], None]) -> Build:
    """Return the build of a commit from the cache, building it first if need be. The working tree is not touched."""
    home = cache_directory() / "builds" / f"{commit}-{sysconfig.get_config_var('SOABI')}"
    for folder in sorted(home.glob("[0-9a-f]*")):
        if digest(folder) == folder.name:
            return Build(folder, commit)
    say(f"Building {commit[:10]}; this is done once")
    with scratch_folder() as scratch:
        source = scratch / "source"
        _step(supervisor, commit, "git", "clone", "--quiet", "--shared", "--no-checkout", str(repository), str(source))
        _step(supervisor, commit, "git", "-C", str(source), "checkout", "--quiet", "--detach", commit)
        _install(supervisor, commit, source, scratch)
        if not (scratch / "installed" / "henka" / "adapters" / "cli.py").exists():
            raise CommandError(f"cannot play {commit[:10]}: that revision has no `henka` command")
        return Build(_freeze(scratch / "installed" / "henka", home, commit), commit)


def _install(supervisor: Supervisor, commit: str, source: Path, scratch: Path) -> None:
    python = sys.executable
    if not importlib.util.find_spec("pip"):
        _step(supervisor, commit, python, "-m", "venv", str(scratch / "venv"))
        python = str(scratch / "venv" / VENV_PYTHON)
    install = [python, "-P", "-m", "pip", "install", "--no-deps", "--target", str(scratch / "installed"), str(source)]
    # The build tools at hand spare a download, if they are the ones that this revision asks for.
    if supervisor.run([*install, "--no-build-isolation", "--check-build-dependencies"]).returncode:
        _step(supervisor, commit, *install)


def _step(supervisor: Supervisor, commit: str, *command: str) -> None:
    done = supervisor.run(command)
    if done.returncode:
        last_lines = [excerpt(line) for line in done.stderr.splitlines() if line.strip()][-20:]
        raise CommandError("\n  ".join([f"cannot build {commit[:10]}; the last output was:", *last_lines]))


def _git(supervisor: Supervisor, repository: Path, *arguments: str) -> str | None:
    if not shutil.which("git"):
        return None
    done = supervisor.run(["git", *arguments], repository)
    return None if done.returncode else os.fsdecode(done.stdout).strip()


def _freeze(root: Path, parent: Path, commit: str | None, is_dirty: bool = False) -> Path:
    def fill(draft: Path) -> None:
        for package in PACKAGES:
            _copy(root / package, draft / "henka" / package)
        (draft / "henka" / "engine" / COMMIT_FILE).write_text(f"{commit or ''}{'-dirty' * is_dirty}", "ascii")
        (draft / "__main__.py").write_bytes(LAUNCHER)

    return _place(parent, fill)


def _place(parent: Path, fill: Callable[[Path], object]) -> Path:
    """Make a build under a passing name and rename it, so that none is ever seen half made."""
    parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(parent, _DRAFT) as scratch:
        draft = scratch / "build"
        try:
            fill(draft)
        except OSError as error:
            raise CommandError(f"cannot copy a build into {parent}: {error.strerror}") from None
        folder = parent / digest(draft)
        if folder.exists() and digest(folder) != folder.name:
            folder.rename(scratch / "damaged")
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():  # otherwise an equal build is there already
                raise
    return folder


def _copy(source: Path, target: Path, *, sync: bool = False) -> None:
    for path in _files(source):
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        with copy.open("wb") as file:
            file.write(path.read_bytes())
            if sync:
                file.flush()
                os.fsync(file.fileno())


def _files(folder: Path) -> Iterator[Path]:
    return (path for path in _tree(folder) if path.suffix != ".c")


def _tree(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.parent.name != "__pycache__" and path.name[0] != ".":
            yield path
