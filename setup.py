"""Compiles the core: once for any CPU, and on x86-64 once more for AVX2. The rest is in pyproject.toml."""

import ast
import os
import platform
from pathlib import Path
from typing import Any

from Cython.Build import cythonize
from Cython.Compiler.ParseTreeTransforms import InterpretCompilerDirectives
from setuptools import Extension, find_packages, setup

CORE = Path("engine/core")
LAYERS = ("engine", "protocol", "adapters")
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "binding": False,
}
# Inline all that is marked inline, which turns a literal side or kind into code of its own, and nothing else.
INLINING = [
    "-fno-inline-functions",
    "-fno-ipa-cp-clone",
    "--param=max-inline-insns-single=20000",
    "--param=inline-unit-growth=1000",
    "--param=large-function-growth=5000",
    "--param=large-stack-frame-growth=100000",
]
FLAGS = ["-O3", "-fno-wrapv", *INLINING]
if os.environ.get("HENKA_SANITIZE"):
    FLAGS = ["-O1", "-g", "-fno-wrapv", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
elif not os.environ.get("HENKA_DEBUG_INFO"):
    FLAGS.append("-g0")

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


def constants() -> dict[str, object]:
    """Return the numbers to fold in as literals. An outer folder's come first, in place of the imports of them."""
    names: dict[str, object] = {"__name__": "constants"}
    paths = sorted(Path("engine").rglob("constants.py"), key=lambda path: len(path.parts))
    for path in [CORE / "search" / "parameters.py", *paths]:
        module = ast.parse(path.read_text(encoding="utf-8"))
        module.body = [node for node in module.body if not (isinstance(node, ast.ImportFrom) and node.level)]
        exec(compile(module, path, "exec"), names)
    return {name: value for name, value in names.items() if name.isupper()}


def core_build(name: str, flags: list[str]) -> Extension:
    return Extension(
        f"henka.engine.core.{name}",
        [str(CORE / f"{name}.pyx")],
        include_dirs=[str(CORE)],
        depends=[str(header) for header in CORE.glob("native/*.h")],
        extra_compile_args=FLAGS + flags,
        extra_link_args=[flag for flag in FLAGS if flag.startswith("-fsanitize")],
        libraries=["m"],
    )


builds = [core_build("_plain", [])]
if platform.machine().lower() in ("x86_64", "amd64"):
    builds.append(core_build("_avx2", ["-march=x86-64-v3"]))

teach_cython()
setup(
    packages=[f"henka.{name}" for name in find_packages(include=[*LAYERS, *(f"{layer}.*" for layer in LAYERS)])],
    ext_modules=cythonize(
        builds,
        build_dir="build/cython",
        compile_time_env=constants(),
        compiler_directives=DIRECTIVES,
        force=True,  # Cython does not know that it read the constants
        quiet=True,
    ),
    options={"build_ext": {"parallel": 2}},
)
