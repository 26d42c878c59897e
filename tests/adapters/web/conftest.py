import pytest

from tests.adapters.web.support import run_match, serving


@pytest.fixture(scope="session")
def match_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web") / "match"
    run_match(folder, games=8)
    return folder


@pytest.fixture(scope="session")
def server(match_folder, tmp_path_factory):
    with serving(match_folder, cache=tmp_path_factory.mktemp("no-table")) as started:
        yield started
