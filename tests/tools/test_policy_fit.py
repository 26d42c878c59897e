import re
import subprocess
import sys
from pathlib import Path

import pytest

from henka.engine.games.shogi.core.constants import POLICY_FEATURES
from tests.adapters.train.support import QUICK, run

pytestmark = pytest.mark.heavy


def held_out_losses(tmp_path, *flags):
    """Return those of the new policy, of the shipped one and of none."""
    pytest.importorskip("torch", reason="the `train` extra is not installed")
    run("selfplay", *QUICK, "--positions", 20_000, "--out", tmp_path / "games.bin")
    command = [sys.executable, "-m", "tools.policy", tmp_path / "games.bin", "--out", tmp_path / "policy.bin", *flags]
    said = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True).stdout
    assert (tmp_path / "policy.bin").stat().st_size == POLICY_FEATURES
    return map(float, re.findall(r"\d+\.\d+", said))


def test_a_policy_predicts_held_out_moves_better_than_a_blind_guess(tmp_path):
    new, _, none = held_out_losses(tmp_path)
    assert new < none - 0.3


def test_a_refined_policy_begins_where_the_shipped_one_is(tmp_path):
    new, shipped, _ = held_out_losses(tmp_path, "--refine")
    assert shipped - 0.2 < new < shipped + 0.02
