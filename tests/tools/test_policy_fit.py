import subprocess
import sys
from pathlib import Path

import pytest

from henka.engine.games.shogi.core.constants import POLICY_FEATURES
from tests.adapters.train.support import QUICK, run

pytestmark = pytest.mark.heavy


def test_a_policy_predicts_held_out_moves_better_than_a_blind_guess(tmp_path):
    pytest.importorskip("torch", reason="the `train` extra is not installed")
    run("selfplay", *QUICK, "--positions", 20_000, "--out", tmp_path / "games.bin")
    command = [sys.executable, "-m", "tools.policy", tmp_path / "games.bin", "--out", tmp_path / "policy.bin"]
    words = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True).stdout.split()
    assert float(words[words.index("loss") + 1]) < float(words[words.index("against") + 1]) - 0.3
    assert (tmp_path / "policy.bin").stat().st_size == POLICY_FEATURES
