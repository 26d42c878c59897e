import shutil

import pytest

from henka.engine import Board
from henka.engine.games.more10.tablebase import Tablebase


@pytest.fixture(scope="session")
def endgames(tmp_path_factory):
    """The table up to two pieces a side. Tests only read it."""
    table = Tablebase(tmp_path_factory.mktemp("endgames"))
    table.build(Board("more10", "uu/2/2/2/UU w"))
    return table


@pytest.fixture
def own_endgames(endgames, tmp_path):
    """A copy that a test may damage."""
    return Tablebase(shutil.copytree(endgames.folder, tmp_path / "table"))
