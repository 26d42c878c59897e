"""The Windows zip: a launcher for each command, and a CPython of its own with Henka in it."""

import functools
import importlib.metadata
import shutil
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path

import pefile

from .toolchain import NEWEST_PYTHON, PROJECT, WORK, conda_records, emptied, install_for, newest_python, run, unpacked
from .wheels import TARGETS, build_wheel

_PYTHON = f"python{NEWEST_PYTHON.replace('.', '')}"
_UNUSED = shutil.ignore_patterns(
    "__pycache__", "ensurepip", "idlelib", "pydoc_data", "site-packages", "test", "tkinter", "turtle*", "venv",
    "instrumented", "winsound.*", "*_test*.pyd", "_tkinter.*", "xxlimited*", "*.ico", "*.pdb",
    "_wmi.*",  # `platform` does without it, and it crashes Wine 8
)  # fmt: skip
# Windows 10 has this one.
_SYSTEM_PACKAGE = "ucrt"


def imported_libraries(binary: Path) -> set[str]:
    with pefile.PE(binary, fast_load=True) as image:
        image.parse_data_directories([pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]])
        return {entry.dll.decode().lower() for entry in getattr(image, "DIRECTORY_ENTRY_IMPORT", [])}


@functools.cache
def build_zip() -> Path:
    wheel = build_wheel("windows-x86_64")
    folder = emptied(WORK / "zip")
    root = folder / f"henka-{wheel.name.split('-')[1]}-windows"
    records = conda_records("win-64", f"python={NEWEST_PYTHON}")
    sources = {f"{record.name.normalized}-{record.version}": unpacked(record) for record in records if record.name.normalized != _SYSTEM_PACKAGE}

    _add_python(root / "runtime", next(path for name, path in sources.items() if name.startswith("python-")), folder)
    _add_packages(root, wheel)
    for name in _add_libraries(root / "runtime", sources):
        _add_licence(root, name, (sources[name] / "info" / "licenses").rglob("*"))
    _add_launchers(root)
    return Path(shutil.make_archive(str(root), "zip", folder, root.name))


def _compile(folder: Path, *flags: str) -> None:
    """A zip does not keep exact times, by which Python would find the bytecode stale."""
    run(newest_python(), "-m", "compileall", "-q", "-s", folder, "--invalidation-mode", "unchecked-hash", *flags, folder)


def _add_python(runtime: Path, source: Path, scratch: Path) -> None:
    shutil.copytree(source / "DLLs", runtime, ignore=_UNUSED)
    for name in ("python.exe", "python3.dll"):
        shutil.copy(source / name, runtime)
    library = shutil.copytree(source / "Lib", scratch / "library", ignore=_UNUSED)
    _compile(library, "-b")
    with zipfile.ZipFile(runtime / f"{_PYTHON}.zip", "w") as archive:
        for path in sorted(library.rglob("*.pyc")):
            archive.write(path, path.relative_to(library))
    # With this file CPython looks nowhere else, and ignores the environment and the registry.
    (runtime / f"{_PYTHON}._pth").write_text(f"{_PYTHON}.zip\n.\npackages\n", encoding="ascii")


def _add_packages(root: Path, wheel: Path) -> None:
    packages = root / "runtime" / "packages"
    install_for("windows", NEWEST_PYTHON, packages, [wheel])
    shutil.rmtree(packages / "bin")
    # These name the folder in which the wheel was built.
    for record in [*packages.glob("*/direct_url.json"), *packages.glob("*/uv_cache.json")]:
        record.unlink()
    _compile(packages)
    for info in packages.glob("*.dist-info"):
        _add_licence(root, info.stem.replace("_", "-"), info.rglob("LICEN[CS]E*"))


def _add_libraries(runtime: Path, sources: dict[str, Path]) -> set[str]:
    """Add each DLL that is needed and that Windows lacks. Return the packages that they come from."""
    at_hand = {path.name.lower(): (name, path) for name, source in sources.items() for path in source.rglob("*.dll")}
    unread = [runtime / "python.exe", *runtime.rglob("*.pyd")]
    used = set()
    while unread:
        for library in imported_libraries(unread.pop()) & at_hand.keys():
            package, path = at_hand.pop(library)
            used.add(package)
            unread.append(Path(shutil.copy(path, runtime)))
    return used


def _add_licence(root: Path, work: str, texts: Iterable[Path]) -> None:
    folder = root / "licences" / work
    for text in filter(Path.is_file, texts):
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(text, folder)


def _add_launchers(root: Path) -> None:
    compiler = [sys.executable, "-m", "ziglang", "cc", "-target", TARGETS["windows-x86_64"].zig, "-municode", "-O2", "-s"]
    for name, entry in PROJECT["scripts"].items():
        module, function = entry.split(":")
        macros = [f'-DLIBRARY=L"{_PYTHON}.dll"', f'-DPROGRAM=L"from {module} import {function}; {function}()"']
        run(*compiler, *macros, Path(__file__).with_name("launcher.c"), "-o", root / f"{name}.exe")
    # zig links its own runtime and MinGW's into these and into the core.
    zig = importlib.metadata.distribution("ziglang")
    _add_licence(root, f"zig-{zig.version}", [Path(zig.locate_file(f"ziglang/{name}")) for name in ("LICENSE", "lib/libc/mingw/COPYING")])
