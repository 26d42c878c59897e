"""The site's large files. Each is gzip, and all but Pyodide's own two hold a zip of files for Python."""

import gzip
import importlib.metadata
import io
import re
import zipfile
from pathlib import Path

from henka.engine import VARIANTS
from tools.dist.toolchain import CHECKOUT

from .core import build_core
from .pyodide import compile_sources

Files = dict[str, bytes]

# The largest parts of the standard library that neither Pyodide, Henka nor chardet imports.
_UNUSED_LIBRARY = re.compile(
    r"(_pyrepl|ctypes|dbm|doctest|ftplib|html/parser|http|imaplib|mailbox|multiprocessing|optparse|pdb|pickletools"
    r"|pydoc|smtplib|statistics|tomllib|unittest|wsgiref|xml|xmlrpc)[/.]"
)


def _read(folder: Path, prefix: str, pattern: str) -> Files:
    return {f"{prefix}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in folder.glob(pattern)}


def _henka() -> Files:
    core = CHECKOUT / "engine" / "core"
    compiled = re.findall(r'^include "(.*)"', (core / "unit.pxi").read_text("utf-8"), re.MULTILINE)
    unused = {f"henka/{(core / name).resolve().relative_to(CHECKOUT).as_posix()}" for name in compiled}
    patterns = ("engine/**/*.py", "adapters/__init__.py", "adapters/web/**/*.py")
    files = {name: text for pattern in patterns for name, text in _read(CHECKOUT, "henka", pattern).items()}
    return {name: text for name, text in files.items() if name not in unused}


def _decoder() -> Files:
    folder = Path(str(importlib.metadata.distribution("chardet").locate_file("chardet")))
    return _read(folder, "chardet", "**/*.py") | _read(folder, "chardet", "**/*.bin")


def _standard_library(pyodide: Path) -> Files:
    with zipfile.ZipFile(pyodide / "python_stdlib.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist() if not _UNUSED_LIBRARY.match(name)}


def _zipped(files: Files) -> bytes:
    """Stored as they are, since they shrink more when compressed together."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return packed.getvalue()


def build_packs(pyodide: Path, work: Path) -> Files:
    compiled = compile_sources(pyodide, _standard_library(pyodide) | _henka() | _decoder(), work / "bytecode")
    archives: dict[str, Files] = {"henka": {"henka/engine/core/_plain.abi3.so": build_core(work)}}
    for name, content in compiled.items():
        pack = {"henka": "henka", "chardet": "decoder"}.get(name.partition("/")[0], "standard-library")
        archives.setdefault(pack, {})[name] = content
    for variant in VARIANTS:
        for kind, pattern in (("network", "*.nnue"), ("book", "book.txt")):
            if files := _read(CHECKOUT, "henka", f"engine/games/{variant}/{pattern}"):
                archives[f"{kind}-{variant}"] = files
    packs = {name: _zipped(files) for name, files in archives.items()}
    packs["pyodide-wasm"] = (pyodide / "pyodide.asm.wasm").read_bytes()
    packs["pyodide-script"] = (pyodide / "pyodide.asm.js").read_bytes()
    return {name: gzip.compress(content, mtime=0) for name, content in packs.items()}
