"""Compiles the core: once for any CPU, and on x86-64 once more for AVX2. The rest is in pyproject.toml.

Windows is compiled by zig, since MSVC has neither 128-bit integers nor GCC's vectors. So is a wheel for another
system: HENKA_TARGET is zig's name for that system, and HENKA_TARGET_PYTHON the folder of a CPython for it.
"""

import ast
import hashlib
import inspect
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path
from typing import Any

import Cython
from Cython.Build import cythonize
from Cython.Compiler import ExprNodes
from Cython.Compiler.ParseTreeTransforms import InterpretCompilerDirectives
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

CORE = Path("engine/core")
GENERATED = Path("build/cython")
LAYERS = ("engine", "protocol", "adapters")
ZIG_TARGET = os.environ.get("HENKA_TARGET", "x86_64-windows-gnu" if sys.platform == "win32" else "")
TARGET = ZIG_TARGET or sysconfig.get_platform()
# A free-threaded CPython has no stable ABI.
IS_STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "binding": False,
}
# Inline all that is marked inline, which turns a literal side or kind into code of its own, and nothing else.
GCC_INLINING = [
    "-fno-inline-functions",
    "-fno-ipa-cp-clone",
    "--param=max-inline-insns-single=20000",
    "--param=inline-unit-growth=1000",
    "--param=large-function-growth=5000",
    "--param=large-stack-frame-growth=100000",
]
# Each Bitboard takes two registers, so GCC spills whatever these passes keep alive or pack into vectors.
GCC_PASSES = [
    f"-fno-{name}" for name in ("tree-slp-vectorize", "tree-pre", "code-hoisting", "gcse", "ivopts", "tree-reassoc")
]
FLAGS = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["tool"]["henka"]["flags"]
DESCRIBE_COMMIT = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
IS_TUNING_BUILD = bool(os.environ.get("HENKA_TUNING"))
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if os.environ.get("HENKA_SANITIZE") else []

# The core's own decorators, as Cython's directives.
_CANNOT_RAISE = [("cfunc", None), ("exceptval", (None, False))]
DECORATORS = {
    "native": [*_CANNOT_RAISE, ("nogil", None)],
    "native_inline": [*_CANNOT_RAISE, ("nogil", None), ("inline", True)],
    "native_with_gil": [*_CANNOT_RAISE, ("with_gil", None)],
    "native_class": [("cclass", None), ("final", True)],
}


def teach_cython() -> None:
    """Expand the decorators, and drop the imports between the core's modules, which become one unit.

    Both methods are private to Cython, so its version is pinned.
    """
    transform: Any = InterpretCompilerDirectives
    parse_directives, visit_import = transform.try_to_parse_directives, transform.visit_FromImportStatNode

    def expand(self: Any, node: Any) -> Any:  # noqa: ANN401
        return DECORATORS.get(getattr(node, "name", "")) or parse_directives(self, node)

    def drop_own(self: Any, node: Any) -> Any:  # noqa: ANN401
        is_own = (node.module.level or 0) > 0 or node.module.module_name.value.startswith("henka.")
        return None if is_own else visit_import(self, node)

    transform.try_to_parse_directives, transform.visit_FromImportStatNode = expand, drop_own


def make_tunable(numbers: dict[str, Any]) -> None:
    """Turn each search parameter from a literal into an element of the core's array TUNED."""
    places = {name: str(place) for place, name in enumerate(numbers["parameters"]())}
    numbers["IS_TUNING"] = True
    numbers["TUNING_DEFAULTS"] = tuple(numbers.pop(name) for name in places)
    transform: Any = InterpretCompilerDirectives
    visit_name = transform.visit_NameNode

    def look_up(self: Any, node: Any) -> Any:  # noqa: ANN401
        if node.name not in places:
            return visit_name(self, node)
        array = ExprNodes.NameNode(node.pos, name=type(node.name)("TUNED"))
        return ExprNodes.IndexNode(node.pos, base=array, index=ExprNodes.IntNode(node.pos, value=places[node.name]))

    transform.visit_NameNode = look_up


def constants() -> dict[str, object]:
    """Return the numbers to fold in as literals. An outer folder's come first, in place of the imports of them."""
    names: dict[str, object] = {"__name__": "constants"}
    paths = sorted(Path("engine").rglob("constants.py"), key=lambda path: len(path.parts))
    for path in [CORE / "search" / "parameters.py", *paths]:
        module = ast.parse(path.read_text(encoding="utf-8"))
        module.body = [node for node in module.body if not (isinstance(node, ast.ImportFrom) and node.level)]
        # The core is one unit, in which the later of two numbers would silently serve for both.
        assigned = {target.id for node in module.body if isinstance(node, ast.Assign) for target in node.targets}
        if taken := assigned & names.keys():
            sys.exit(f"henka: {path} defines {', '.join(sorted(taken))} a second time")
        exec(compile(module, path, "exec"), names)
    if IS_TUNING_BUILD:
        make_tunable(names)
    return {name: value for name, value in names.items() if name.isupper()}


def generate_c() -> None:
    """Run Cython, unless it has seen these very sources. Its own check would overlook the constants."""
    sources = [Path("setup.py"), CORE / "_plain.pyx", *CORE.rglob("*.pxi"), *CORE.rglob("*.h")]
    sources += [path for path in Path("engine").rglob("*.py") if "core" in path.parts]
    numbers = constants()
    literals = {name: value for name, value in numbers.items() if isinstance(value, int | float | str | tuple)}
    summed = hashlib.sha256(repr((Cython.__version__, literals)).encode())
    for path in sorted(sources):
        summed.update(path.read_bytes())
    stamp = GENERATED / "sources.sha256"
    if stamp.exists() and stamp.read_bytes() == summed.digest():
        return
    stamp.unlink(missing_ok=True)
    teach_cython()
    unit = Extension("henka.engine.core._plain", [str(CORE / "_plain.pyx")])
    options = {"compile_time_env": numbers, "compiler_directives": DIRECTIVES}
    cythonize([unit], build_dir=str(GENERATED), force=True, quiet=True, **options)
    spare_inspect(GENERATED / CORE / "_plain.c")
    stamp.write_bytes(summed.digest())


def spare_inspect(c_file: Path) -> None:
    """On the stable ABI, Cython imports `inspect` for the flags of code objects, which slows the launch by a third."""
    flags = "".join(f"#define {name} {getattr(inspect, name)}\n" for name in dir(inspect) if name.startswith("CO_"))
    text = c_file.read_bytes().replace(b'PyImport_ImportModule("inspect")', b'PyImport_ImportModule("sys")')
    # Cython overwrites a file only if its own mark is still the first line.
    c_file.write_bytes(text.replace(b"\n", f"\n#ifdef Py_LIMITED_API\n{flags}#endif\n".encode(), 1))


def compiler_flags(*, is_clang: bool) -> list[str]:
    flags = [*FLAGS["arithmetic"], "-Wno-psabi"]  # wide vectors pass only between functions of one unit
    if IS_STABLE_ABI:
        flags += FLAGS["stable-abi"]
    if SANITIZERS:
        return [*flags, "-O1", "-g", *SANITIZERS]
    debug_info = "-g" if os.environ.get("HENKA_DEBUG_INFO") else "-g0"
    return [*flags, "-O3", debug_info, *(FLAGS["clang-inlining"] if is_clang else GCC_INLINING + GCC_PASSES)]


def compiler_is_clang() -> bool:
    """Tell Clang from GCC, which on macOS goes by the same names. Stop with one line if the core cannot be built."""
    compiler = os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc"
    try:
        command = [*shlex.split(compiler), "-dM", "-E", "-x", "c", os.devnull]
        macros = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        how = "xcode-select --install" if sys.platform == "darwin" else "apt install gcc, for example"
        sys.exit(f"henka: cannot run the C compiler {compiler!r}: install GCC or Clang ({how}), or use a Henka wheel")
    if b"__SIZEOF_INT128__" not in macros:
        sys.exit(f"henka: {compiler!r} has no 128-bit integers: set CC to GCC or Clang, on a 64-bit system")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit("henka: Python.h is missing: install it (apt install python3-dev, for example), or use a Henka wheel")
    return b"__clang__" in macros


def note_commit() -> None:
    """For engine/version.py. A source archive keeps the note that it was made with."""
    if Path(".git").exists() and shutil.which("git"):
        described = subprocess.run(DESCRIBE_COMMIT, capture_output=True, check=False).stdout
        Path("engine/commit.txt").write_bytes(described)


class BuildCore(build_ext):
    def build_extensions(self) -> None:
        generate_c()
        self.force = True  # the compiler and its flags may have changed
        super().build_extensions()

    def build_extension(self, ext: Extension) -> None:
        ext.extra_compile_args += compiler_flags(is_clang=bool(ZIG_TARGET) or compiler_is_clang())
        if ZIG_TARGET:
            self.build_with_zig(ext)
        else:
            super().build_extension(ext)

    def build_with_zig(self, ext: Extension) -> None:
        python = Path(os.environ.get("HENKA_TARGET_PYTHON", sys.base_prefix))
        headers = [next(python.glob("include/**/Python.h")).parent, *ext.include_dirs]
        output = Path(self.get_ext_fullpath(ext.name))
        output.parent.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "ziglang", "cc", "-target", ZIG_TARGET, "-shared", "-s", "-DNDEBUG"]
        command += [f"-I{folder}" for folder in headers]
        # zig spells a processor with underscores.
        command += [flag.replace("x86-64-v3", "x86_64_v3") for flag in ext.extra_compile_args]
        command += [*ext.sources, "-o", str(output)]
        if "windows" in ZIG_TARGET:
            command += [str(python / "libs" / "python3.lib"), f"-Wl,--out-implib,{GENERATED / output.stem}.lib"]
        elif "macos" in ZIG_TARGET:
            command += ["-undefined", "dynamic_lookup"]
        self.spawn(command)

    def get_ext_filename(self, fullname: str) -> str:
        if not ZIG_TARGET:
            return super().get_ext_filename(fullname)
        return os.path.join(*fullname.split(".")) + (".pyd" if "windows" in ZIG_TARGET else ".abi3.so")


def core_build(name: str, flags: list[str]) -> Extension:
    return Extension(
        f"henka.engine.core._{name}",
        [(CORE / "native" / f"{name}.c").as_posix()],
        include_dirs=[str(CORE), str(GENERATED / CORE)],
        extra_compile_args=flags,
        extra_link_args=SANITIZERS,
        libraries=["m"],
        py_limited_api=IS_STABLE_ABI,
    )


def core_builds() -> list[Extension]:
    builds = [core_build("plain", [])]
    if "x86_64" in TARGET:
        builds.append(core_build("avx2", ["-march=x86-64-v3"]))
    elif "universal2" in TARGET:
        builds.append(core_build("avx2", ["-Xarch_x86_64", "-march=x86-64-v3"]))
    return builds


# Before setuptools lists every file that it copies, so that the reason is all that is printed.
if not ZIG_TARGET and {"bdist_wheel", "editable_wheel", "build", "build_ext"} & set(sys.argv):
    compiler_is_clang()

note_commit()
setup(
    packages=[f"henka.{name}" for name in find_packages(include=[*LAYERS, *(f"{layer}.*" for layer in LAYERS)])],
    ext_modules=core_builds(),
    cmdclass={"build_ext": BuildCore},
    options={"build_ext": {"parallel": 2}, "bdist_wheel": {"py_limited_api": "cp311"} if IS_STABLE_ABI else {}},
)
