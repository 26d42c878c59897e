import os
import subprocess

import pytest


def pytest_ignore_collect(collection_path, config):
    """The modules that need the `dist` extra are imported only when their marker is asked for."""
    if not config.option.markexpr.startswith("platforms") and collection_path.match("test_*.py"):
        return b"\npytestmark = pytest.mark.platforms" in collection_path.read_bytes() or None
    return None


@pytest.fixture(scope="session")
def run_suite(pytestconfig):
    """Run some of the project's tests with another Python or Henka, and fail with their report if one fails."""

    def run(python, *arguments, program, packages, env=os.environ):
        # The path is set from inside, since the zip's Python ignores PYTHONPATH.
        start = "import site, sys; site.addsitedir(sys.argv.pop(1)); import pytest; sys.exit(pytest.main())"
        command = [*python, "-P", "-B", "-c", start, packages, "-p", "no:cacheprovider", "-q", *arguments]
        inner = {name: value for name, value in env.items() if not name.startswith(("HENKA_", "PYTEST_"))}
        # Pipes, since under Wine CPython does not start on a file or /dev/null.
        how = {"input": "", "capture_output": True, "encoding": "utf-8", "errors": "replace", "timeout": 3000}
        done = subprocess.run(command, cwd=pytestconfig.rootpath, env=inner | {"HENKA_PROGRAM": program}, **how)
        assert done.returncode == 0, done.stdout + done.stderr
        print(done.stdout)

    return run
