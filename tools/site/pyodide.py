"""Fetches Pyodide from npm, and compiles Python with it, since bytecode fits only one version."""

import os
import shutil
import zipfile
from pathlib import Path

from tools.dist.toolchain import THIS_PLATFORM, conda_prefix, emptied, run

VERSION = "0.29.5"


def _run_with_node(*command: str | Path) -> None:
    """A machine without Node gets conda-forge's."""
    path = os.environ["PATH"]
    if not (shutil.which("node") and shutil.which("npm")):
        path = f"{conda_prefix(THIS_PLATFORM, 'nodejs=22') / 'bin'}{os.pathsep}{path}"
    run(*command, PATH=path)


def fetch_pyodide(work: Path) -> Path:
    folder = work / f"pyodide-{VERSION}"
    if not folder.exists():
        draft = emptied(work / "draft")
        _run_with_node(
            "npm", "install", "--no-save", "--no-audit", "--no-fund", "--prefix", draft, f"pyodide@{VERSION}"
        )
        draft.rename(folder)
    return folder / "node_modules" / "pyodide"


def compile_sources(pyodide: Path, files: dict[str, bytes], folder: Path) -> dict[str, bytes]:
    """Return the files with bytecode in place of each source, which spares every visit the compiling."""
    with zipfile.ZipFile(emptied(folder) / "sources.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    _run_with_node("node", Path(__file__).with_name("compile.js"), pyodide, folder)
    with zipfile.ZipFile(folder / "compiled.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}
