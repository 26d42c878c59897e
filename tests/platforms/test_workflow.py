"""The release workflow cannot run here, but its checkers can."""

import subprocess
import sys

import pytest

from tools.dist.toolchain import CHECKOUT, THIS_PLATFORM, conda_prefix, run

pytestmark = pytest.mark.platforms


def test_actionlint_accepts_the_workflow():
    run(conda_prefix(THIS_PLATFORM, "actionlint") / "bin" / "actionlint", *CHECKOUT.glob(".github/workflows/*"))


@pytest.mark.parametrize(
    ("system", "processor", "identifier"),
    [
        ("linux", "x86_64", "cp311-manylinux_x86_64"),
        ("linux", "aarch64", "cp311-manylinux_aarch64"),
        ("windows", "AMD64", "cp311-win_amd64"),
        ("macos", "arm64", "cp311-macosx_arm64"),
        ("macos", "x86_64", "cp311-macosx_x86_64"),
    ],
)
def test_cibuildwheel_would_build_one_wheel_for_each_system(system, processor, identifier):
    command = [sys.executable, "-m", "cibuildwheel", "--config-file", ".github/cibuildwheel.toml"]
    command += ["--print-build-identifiers", "--platform", system, "--archs", processor]
    assert subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True).stdout.split() == [identifier]
