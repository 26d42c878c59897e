"""The wheels for Linux and macOS, and a build by Clang."""

import shlex
import subprocess
import sys
import tarfile
import zipfile

import pytest
from macholib.mach_o import CPU_TYPE_NAMES, LC_BUILD_VERSION, LC_CODE_SIGNATURE
from macholib.MachO import MachO

from tests.engine.searching.test_bench import SIGNATURES
from tests.platforms.support import BENCH, LIGHT, tools_for_tests
from tools.dist.toolchain import NEWEST_PYTHON, OLDEST_PYTHON, cpython, install_for, newest_python, run
from tools.dist.wheels import TARGETS, build_native_wheel, build_sdist, build_wheel

pytestmark = pytest.mark.platforms
slow = pytest.mark.slow
ARM_LIBRARIES = "/usr/aarch64-linux-gnu"


@pytest.fixture
def run_on_newest_python(run_suite, tmp_path):
    def run_tests(wheel, arguments):
        python = tmp_path / "venv" / "bin" / "python"
        run(newest_python(), "-m", "venv", "--without-pip", python.parents[1])
        run(sys.executable, "-m", "uv", "pip", "install", "--compile-bytecode", "--python", python, wheel)
        packages = tools_for_tests("linux", NEWEST_PYTHON)
        run_suite([python], *arguments, program=str(python.with_name("henka")), packages=packages)

    return run_tests


@pytest.fixture(scope="module")
def arm_python(tmp_path_factory):
    """A script that runs the oldest CPython for Arm, with the Arm wheel."""
    folder = tmp_path_factory.mktemp("arm")
    install_for("aarch64-manylinux_2_28", OLDEST_PYTHON, folder, [build_wheel("linux-arm64")])
    python = cpython("linux-aarch64", OLDEST_PYTHON) / "bin" / "python"
    command = shlex.join(["qemu-aarch64-static", "-L", ARM_LIBRARIES, "-E", f"PYTHONPATH={folder}", str(python)])
    (folder / "python").write_text(f'#!/bin/sh\nexec {command} "$@"\n', encoding="utf-8")
    (folder / "python").chmod(0o755)
    return folder / "python"


@pytest.mark.parametrize("variant", SIGNATURES)
def test_the_arm_wheel_has_the_signatures(variant, arm_python):
    command = [arm_python, "-P", "-m", "henka.adapters.cli", "bench", "--variant", variant]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert f"Nodes searched  : {SIGNATURES[variant]}" in said.splitlines()


@slow
def test_the_neon_kernels_give_the_formulas_numbers(arm_python, run_suite):
    packages = tools_for_tests("aarch64-manylinux_2_28", OLDEST_PYTHON, without=["cshogi"])  # it has no such wheel
    run_suite([arm_python], "tests/engine/test_network.py", *LIGHT, program="", packages=packages)


@pytest.mark.parametrize(
    "tests",
    [
        pytest.param([BENCH, "tests/engine/test_network.py"], id="signatures"),
        pytest.param(["tests/engine", "tests/protocol"], id="engine", marks=slow),
    ],
)
def test_a_clang_build_passes_on_the_newest_python(tests, run_on_newest_python):
    run_on_newest_python(build_native_wheel("clang"), [*tests, *LIGHT])


@slow
def test_the_linux_wheel_has_the_signatures(run_on_newest_python):
    run_on_newest_python(build_wheel("linux-x86_64"), [BENCH])


@slow
def test_the_source_archive_builds(run_on_newest_python, tmp_path):
    with tarfile.open(build_sdist()) as archive:
        archive.extractall(tmp_path / "source", filter="data")
    run_on_newest_python(*(tmp_path / "source").iterdir(), [BENCH])


@slow
@pytest.mark.parametrize("name", TARGETS)
def test_a_wheel_keeps_to_the_stable_abi(name):
    assert build_wheel(name).name.endswith(f"-cp311-abi3-{TARGETS[name].tag}.whl")
    run(sys.executable, "-m", "abi3audit", "--strict", build_wheel(name))


@slow
@pytest.mark.parametrize("name", ["linux-x86_64", "linux-arm64"])
def test_a_linux_wheel_deserves_its_tag(name):
    # The AVX2 build is loaded only by a processor that runs it.
    command = [sys.executable, "-m", "auditwheel", "show", "--disable-isa-ext-check", build_wheel(name)]
    said = " ".join(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert f'following platform tag: "{TARGETS[name].tag}"' in said


@slow
@pytest.mark.parametrize(
    ("name", "processor", "builds"),
    [("macos-arm64", "ARM64", ["_plain"]), ("macos-x86_64", "x86_64", ["_avx2", "_plain"])],
)
def test_a_macos_wheel_is_well_formed(name, processor, builds, tmp_path):
    """All that can be told without a Mac."""
    with zipfile.ZipFile(build_wheel(name)) as wheel:
        wheel.extractall(tmp_path)
    modules = sorted(tmp_path.rglob("*.so"))
    assert [path.name for path in modules] == [f"{build}.abi3.so" for build in builds]
    for path in modules:
        (image,) = MachO(path).headers
        commands = {command.cmd: details for command, details, _ in image.commands}
        assert CPU_TYPE_NAMES[image.header.cputype] == processor
        assert commands[LC_BUILD_VERSION].minos == 11 << 16
        assert [library for _, _, library in image.walkRelocatables()] == ["/usr/lib/libSystem.B.dylib"]
        assert f"_PyInit_{path.name.split('.')[0]}\0".encode() in path.read_bytes()
        # Apple's processors load no unsigned code.
        assert LC_CODE_SIGNATURE in commands or processor != "ARM64"
