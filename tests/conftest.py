import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.driver import Engine

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would every program that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """No test reads or writes the user's own cache or data."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture
def start_engine():
    """Start engines that are killed when the test ends."""
    engines = []

    def start(variant="shogi", greeting=None):
        engines.append(Engine(variant, greeting))
        return engines[-1]

    yield start
    for engine in engines:
        engine.kill()


def pytest_ignore_collect(collection_path, config):
    """A heavy module may import what a light run has not installed."""
    if "not heavy" in config.option.markexpr and collection_path.match("test_*.py"):
        return b"\npytestmark = pytest.mark.heavy" in collection_path.read_bytes() or None
    return None


def refuse_skips():
    """With HENKA_NO_SKIPS set, as in CI, a test or a whole module that skips fails."""
    report = yield
    if report.skipped and os.environ.get("HENKA_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"HENKA_NO_SKIPS is set, and this skipped: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return (yield from refuse_skips())


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return (yield from refuse_skips())
