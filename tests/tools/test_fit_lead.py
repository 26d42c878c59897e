import subprocess
import sys
from collections import Counter

from henka.engine.network import load_network, shipped_network, shipped_path
from tools.fit_lead import best_lead, tally_positions


def test_the_lead_is_the_score_that_wins_e_games_for_each_that_it_loses():
    assert best_lead(Counter({(900, 2): 2718, (900, 0): 1000, (-900, 2): 1000, (-900, 0): 2718})) == 900


def test_a_match_rescales_the_network_that_played_it(tmp_path):
    match, out = tmp_path / "match", tmp_path / "scaled.nnue"
    flags = ["--variant", "shogi", "--games", "2", "--each", "nodes=2000", "--out", match]
    flags += ["--openings", "position=rook", "plies=0"]  # which the side that is ahead wins
    subprocess.run([sys.executable, "-m", "henka.adapters.cli", "match", *flags], check=True, capture_output=True)
    command = [sys.executable, "-m", "tools.fit_lead", match, "--eval", shipped_path("shogi"), "--out", out]
    subprocess.run(command, check=True, capture_output=True)
    tally, played, scaled = tally_positions([match]), shipped_network("shogi"), load_network(out)
    assert sum(count * score * (halves - 1) for (score, halves), count in tally.items()) > 0
    assert scaled.extras == played.extras._replace(lead=round(played.extras.lead * best_lead(tally) / 600))
    assert scaled.numbers() == played.numbers()
    assert subprocess.run(command, capture_output=True).returncode == 2
