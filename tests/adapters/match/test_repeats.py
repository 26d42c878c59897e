"""A match whose games only repeat."""

import pytest

from henka.adapters.match.cli.flags import read_command_line
from henka.adapters.match.players.variety import can_vary
from tests.adapters.match.support import fake, quick, run, summary

ENGINES = ["--variant", "shogi", *fake("a"), *fake("b", resign=1)]
DECLARED = {"Threads": "spin default 1 min 1 max 8", "Skill Level": "spin default 20 min 0 max 20"}


@pytest.mark.parametrize(
    ("lines", "distinct", "games"),
    [(None, 1, 4), (["7g7f"], 1, 4), (["7g7f 3c3d 2g2f", "2g2f 3c3d 7g7f", "5g5f"], 2, 12)],
)
def test_it_stops_without_a_verdict_once_a_whole_pass_has_repeated(tmp_path, lines, distinct, games):
    book, out = tmp_path / "book", tmp_path / "out"
    book.write_text("".join(f"startpos moves {line}\n" for line in lines or ()))
    words = [*ENGINES, *quick(out, 100), "--openings", book if lines else "plies=0", "--sprt", "elo0=0", "elo1=50"]
    for _ in range(2):
        done = run(*words, status=1)
        figures = summary(out)
        assert (figures["games"], figures["pentanomial"]) == (games, [0, 0, 0, 0, distinct])
        assert (figures["repeated_pairs"], figures["status"]) == (games // 2 - distinct, "stopped")
        assert done.stdout.startswith("Repeated pairs")
        assert "--allow-repeats" in done.stderr.splitlines()[-1]
    assert "undecided" in run(*words, "--allow-repeats").stdout
    assert (summary(out)["games"], summary(out)["llr"]) == (100, figures["llr"])


def test_a_chance_repeat_among_random_openings_does_not_stop_it(tmp_path):
    """As short openings run out they grow longer, and one of those may lie on an earlier game's way."""
    run("--variant", "more10", "--each", "depth=1", "--openings", "plies=1", "--games", 40, "--out", tmp_path)
    assert summary(tmp_path)["games"] == 40
    assert summary(tmp_path)["repeated_pairs"] > 0


def test_under_a_clock_it_plays_on_but_not_for_ever(tmp_path):
    words = [*ENGINES, "--each", "tc=600", "--openings", "plies=0", "--sprt", "elo0=0", "elo1=50", "--out", tmp_path]
    run(*words, "--games", 20)
    assert (summary(tmp_path)["games"], summary(tmp_path)["repeated_pairs"]) == (20, 9)
    run(*words, status=1)
    assert summary(tmp_path)["repeated_pairs"] == 100


@pytest.mark.parametrize(
    ("settings", "declared", "varies"),
    [
        ("nodes=9", {}, False),
        ("nodes=9 option.Threads=1 option.SkillLevel=20 option.OwnBook=false", {}, False),
        ("nodes=9 tc=1", {}, True),
        ("st=1", {}, True),
        ("byoyomi=1", {}, True),
        ("nodes=9 option.threads=2", {}, True),
        ("nodes=9 option.SkillLevel=3", {}, True),
        ("nodes=9 option.USI_OwnBook=True", {}, True),
        ("nodes=9", {"Threads": "spin default 4 min 1 max 8"}, True),
        ("nodes=9", {"USI_OwnBook": "check default true"}, True),
    ],
)
def test_what_can_vary_play(settings, declared, varies):
    assert can_vary(read_command_line(["--each", *settings.split()]).engines[0], DECLARED | declared) == varies
