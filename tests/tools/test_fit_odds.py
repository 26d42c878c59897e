import subprocess
import sys

import numpy
import pytest

from tools.fit_odds import fit


def test_the_fit_finds_the_term_that_the_odds_lack_and_leaves_the_other():
    dice, count = numpy.random.default_rng(1), 60_000
    odds, depths, captures = dice.normal(-500, 400, count), dice.integers(1, 15, count), dice.integers(0, 2, count)
    changes = dice.normal(0, 100, (count, 2))
    logits = 0.7 * (odds + 1.5 * changes[:, 0]) / 256 - 0.1 * depths + 0.5 * captures
    outcomes = dice.random(count) < 1 / (1 + numpy.exp(-logits))
    steps, _, before, after = fit(numpy.column_stack([outcomes, depths, captures, odds, changes]))
    assert steps == pytest.approx([1.5, 0], abs=0.15)
    assert after < before - 0.005


def test_a_release_is_told_that_it_cannot_sample():
    refused = subprocess.run([sys.executable, "-m", "tools.fit_odds", "games.bin"], capture_output=True, text=True)
    assert refused.returncode == 2
    assert "needs a tuning build" in refused.stderr
