"""Short matches under real managers. benchmarks/managers.py plays the long ones."""

from collections import Counter

import pytest

from benchmarks import managers
from benchmarks.programs import installed
from henka.engine import VARIANTS

pytestmark = pytest.mark.heavy


def needs(*programs):
    missing = [program for program in programs if not installed(program)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


@needs("xboard", "xvfb-run")
@pytest.mark.parametrize("variant", VARIANTS)
def test_xboard(tmp_path, variant):
    endings = managers.play_under_xboard(tmp_path, 1, variant)
    assert managers.forfeits(endings, 1) == 0, endings


@needs("xboard", "xvfb-run")
def test_the_recipes_options_end_a_game_under_xboard(tmp_path):
    assert managers.play_under_xboard(tmp_path, 1, "bario", seconds=20, plies=4) == {"max-plies": 1}


def test_cshogi(tmp_path):
    endings = managers.play_under_cshogi(tmp_path, 2, byoyomi=20)
    assert managers.forfeits(endings, 2) == 0, endings


@needs("shogiarena")
def test_shogiarena(tmp_path):
    endings = managers.play_under_shogiarena(tmp_path, 1)
    assert managers.forfeits(endings, 1) == 0, endings


def test_losses_on_time_and_missing_games_count_as_forfeits():
    assert managers.forfeits(Counter({"checkmate": 2, "Black wins on time": 1}), 4) == 2


@pytest.mark.parametrize(
    ("moves", "plies", "ending"),
    [
        ("G*5b (none)", "0", "checkmate"),
        ("G*5c", "0", "illegal-move"),
        ("5i5h", "1", "max-plies"),
        ("5i5h", "512", "unfinished"),
    ],
)
def test_a_game_without_a_recorded_cause_is_replayed(moves, plies, ending):
    start = "4k4/9/4P4/9/9/9/9/9/4K4 b G 1"
    assert managers.ending_of("shogi", start, moves.split(), {"MaxMovesToDraw": plies}) == ending
