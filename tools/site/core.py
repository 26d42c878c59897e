"""The core as a side module for Pyodide, by zig's Clang, from the C that `make build` has generated."""

import importlib.metadata
import shutil
import sys
import sysconfig
import tomllib
from pathlib import Path

from tools.dist.toolchain import CHECKOUT, BuildError, emptied, run

_GENERATED = CHECKOUT / "build" / "cython" / "engine" / "core" / "_plain.c"
_OWN_HEADERS = Path(__file__).with_name("c")
_SHARED = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["henka"]["flags"]
_FLAGS = ["-O3", "-DNDEBUG", *_SHARED["arithmetic"], *_SHARED["stable-abi"], *_SHARED["clang-inlining"]]
# Pyodide's C library is musl, so the headers of zig's musl for WASI declare what little the core calls.
_TARGET = ["--target=wasm32-emscripten", "-msimd128", "-fPIC", "-fvisibility=hidden", "-nostdinc", "-D__wasi__"]
_LIBC = ("include", "libc/include/wasm-wasi-musl", "libc/include/generic-musl")
_SHIFTS = ["-include", str(_OWN_HEADERS / "shifts.h")]
_SIDE_MODULE = ["-shared", "--experimental-pic", "-Bsymbolic", "--unresolved-symbols=import-dynamic", "--strip-debug"]


def build_core(work: Path) -> bytes:
    if not _GENERATED.exists():
        raise BuildError(f"{_GENERATED} is missing: run `make -B build`")
    folder = emptied(work / "core")
    # A header is looked for beside its user first, so these two are copied away from the native build's.
    source = shutil.copy(_GENERATED, folder)
    python = shutil.copytree(sysconfig.get_path("include"), folder / "python")
    shutil.copy(_OWN_HEADERS / "pyconfig.h", python)
    library = Path(str(importlib.metadata.distribution("ziglang").locate_file("ziglang/lib")))
    headers = [f"-I{each}" for each in (_OWN_HEADERS, CHECKOUT / "engine" / "core", python)]
    headers += [f"-isystem{library / each}" for each in _LIBC]
    zig = sys.executable, "-m", "ziglang"
    run(*zig, "clang", *_TARGET, *_FLAGS, *headers, *_SHIFTS, "-c", source, "-o", folder / "core.o")
    run(*zig, "wasm-ld", *_SIDE_MODULE, "--export=PyInit__plain", folder / "core.o", "-o", folder / "core.so")
    return (folder / "core.so").read_bytes()
