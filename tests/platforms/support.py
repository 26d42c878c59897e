"""What the tests of other systems share."""

from tools.dist.toolchain import PROJECT, WORK, install_for

BENCH = "tests/engine/searching/test_bench.py"
PRODUCT = "tests/platforms/test_product.py"
LIGHT = ["-m", "not heavy and not slow"]
_NOT_IMPORTED_BY_TESTS = ("import-linter", "mypy", "pytest-xdist", "ruff", "types-")


def tools_for_tests(system, python, without=()):
    """Return a folder with the `test` extra and Henka's dependencies, but not Henka, for another Python."""
    unwanted = (*_NOT_IMPORTED_BY_TESTS, *without)
    wanted = [name for name in PROJECT["optional-dependencies"]["test"] if not name.startswith(unwanted)]
    folder = WORK / f"test-tools-{system}-{python}"
    install_for(system, python, folder, [*wanted, *PROJECT["dependencies"]])
    return folder
