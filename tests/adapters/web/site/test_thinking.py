import pytest

from henka.adapters.web.site.thinking import InlineHenka
from henka.adapters.web.thinking.levels import LEVELS
from henka.adapters.web.thinking.search import Search
from henka.engine import Limits
from tests.engine.searching.test_stand_off import KINGS_WALK, played


@pytest.mark.parametrize(("limits", "pays"), [(Limits(depth=2), True), (Limits(), False)])
def test_only_a_search_for_a_move_pays_the_toll(limits, pays):
    henka, board = InlineHenka(), played(KINGS_WALK)
    henka.run(Search(board, LEVELS[0], limits, lambda: False))
    assert bool(henka._engine._workers[0].with_toll(0, board.parse_move("6h5h")._code, 1)) == pays
