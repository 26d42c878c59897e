import subprocess

import pytest

from tests.adapters.web.support import HENKA, TOURNAMENT, run_match, serving


@pytest.fixture(scope="session")
def match_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web") / "match"
    run_match(folder, games=8)
    return folder


@pytest.fixture(scope="session")
def tournament_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web") / "tournament"
    engines = [
        word for depth, name in enumerate(TOURNAMENT, 1) for word in ("--engine", f"name={name}", f"depth={depth}")
    ]
    command = [*HENKA, "match", "--variant", "shogi", *engines, "--games", "6", "--seed", "1", "--out", str(folder)]
    subprocess.run(command, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="session")
def server(match_folder, tmp_path_factory):
    with serving(match_folder, home=tmp_path_factory.mktemp("home")) as started:
        yield started
