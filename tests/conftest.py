import os

import pytest
from hypothesis import HealthCheck, settings

from tests.driver import Engine

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """No test reads or writes the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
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


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With HENKA_NO_SKIPS set, as in CI, a test that skips fails."""
    report = yield
    if report.skipped and os.environ.get("HENKA_NO_SKIPS"):
        report.outcome = "failed"
    return report
