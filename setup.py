"""Compiles the core: once for any CPU, and on x86-64 once more for AVX2. The rest is in pyproject.toml."""

import os
import platform
import runpy
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CORE = Path("engine/core")
CONSTANTS = {name: value for name, value in runpy.run_path(str(CORE / "constants.py")).items() if name.isupper()}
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


def core_build(name: str, flags: list[str]) -> Extension:
    return Extension(
        f"henka.engine.core.{name}",
        [str(CORE / f"{name}.pyx")],
        include_dirs=[str(CORE)],
        depends=[str(header) for header in CORE.glob("*.h")],
        extra_compile_args=FLAGS + flags,
        extra_link_args=[flag for flag in FLAGS if flag.startswith("-fsanitize")],
        libraries=["m"],
    )


builds = [core_build("_plain", [])]
if platform.machine().lower() in ("x86_64", "amd64"):
    builds.append(core_build("_avx2", ["-march=x86-64-v3"]))

setup(
    ext_modules=cythonize(
        builds,
        build_dir="build/cython",
        compile_time_env=CONSTANTS,
        compiler_directives=DIRECTIVES,
        force=True,  # Cython does not know that it read constants.py
        quiet=True,
    ),
    options={"build_ext": {"parallel": 2}},
)
