"""Short matches under real managers. benchmarks/managers.py plays the long ones."""

from collections import Counter

import pytest

from benchmarks import managers
from benchmarks.programs import installed
from henka.engine import VARIANTS


def needs(*programs):
    missing = [program for program in programs if not installed(program)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


@needs("xboard", "xvfb-run")
@pytest.mark.parametrize("variant", VARIANTS)
def test_xboard(tmp_path, variant):
    endings = managers.play_under_xboard(tmp_path, 1, variant)
    assert managers.forfeits(endings, 1) == 0, endings


def test_cshogi(tmp_path):
    endings = managers.play_under_cshogi(tmp_path, 2, byoyomi=20)
    assert managers.forfeits(endings, 2) == 0, endings


@needs("shogiarena")
def test_shogiarena(tmp_path):
    endings = managers.play_under_shogiarena(tmp_path, 1)
    assert managers.forfeits(endings, 1) == 0, endings


def test_losses_on_time_and_missing_games_count_as_forfeits():
    assert managers.forfeits(Counter({"checkmate": 2, "Black wins on time": 1}), 4) == 2
