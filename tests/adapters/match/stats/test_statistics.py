import json
import math
import random

import pytest

from henka.adapters.match.game.record import GameResult
from henka.adapters.match.stats.elo import estimate
from henka.adapters.match.stats.sprt import Sprt
from henka.adapters.match.stats.standings import Standings
from henka.adapters.match.tournament.schedule import GameSet, Schedule
from tests.adapters.match.support import DATA

CASES = [line.split(";") for line in (DATA / "sprt.txt").read_text().splitlines() if not line.startswith("#")]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0].strip())
def test_expected_values(case):
    counts = [int(word) for word in case[0].split()]
    model, one, other = case[1].split()
    if model == "elo":
        rating = estimate(counts)
        assert (f"{rating.elo:.2f}", f"{rating.error:.2f}") == (one, other)
    else:
        expected = case[2].strip()
        llr = Sprt(float(one), float(other), model=model).llr(counts)
        assert f"{llr:.{len(expected.partition('.')[2])}f}" == expected


def test_bounds_and_verdicts():
    sprt = Sprt(0, 5, alpha=0.05, beta=0.1)
    assert (sprt.lower, sprt.upper) == pytest.approx((-2.2513, 2.8904), abs=1e-4)
    assert [sprt.verdict(llr) for llr in (-2.3, -2.2, 2.8, 2.9)] == ["H0", None, None, "H1"]


@pytest.mark.parametrize("model", ["normalized", "logistic"])
def test_llr_is_the_same_from_the_other_side(model):
    generator = random.Random(1)
    for _ in range(200):
        counts = [generator.choice([0, 1, generator.randrange(5000)]) for _ in range(5)]
        assert Sprt(-3, 20, model=model).llr(counts) == pytest.approx(
            -Sprt(-20, 3, model=model).llr(counts[::-1]), rel=1e-4, abs=1e-4
        )


@pytest.mark.parametrize("model", ["normalized", "logistic"])
def test_one_pair_decides_nothing_and_endless_draws_accept_h0(model):
    sprt = Sprt(0, 20, model=model)
    assert all(abs(sprt.llr([int(index == outcome) for index in range(5)])) < 0.1 for outcome in range(5))
    assert sprt.llr([0] * 5) == 0
    assert sprt.verdict(sprt.llr([0, 0, 1000, 0, 0])) == "H0"


def test_one_sided_results():
    wins, draws, one_draw = estimate([0, 0, 0, 0, 20]), estimate([0, 0, 100, 0, 0]), estimate([0, 0, 1, 0, 0])
    assert (wins.elo, wins.error) == (math.inf, math.inf)
    assert wins.los > 0.999
    assert (draws.elo, draws.los) == (0, 0.5)
    assert 0 < draws.error < 20 < 500 < one_draw.error
    assert math.isnan(estimate([0] * 5).elo)


def test_false_positives_match_alpha():
    generator, sprt, trials = random.Random(4), Sprt(0, 70, alpha=0.1, beta=0.1, model="logistic"), 400
    accepted = 0
    for _ in range(trials):
        counts = [0] * 5
        while not (verdict := sprt.verdict(sprt.llr(counts))):
            counts[generator.choices(range(5), (1, 4, 6, 4, 1))[0]] += 1
        accepted += verdict == "H1"
    assert 0.05 < accepted / trials < 0.13


def test_pairs_are_found_in_any_order():
    played = [
        GameResult(4, "b", "a", "0-1", "time", [2, 1]),
        GameResult(1, "a", "b", "1-0", "checkmate", [1, 2]),
        GameResult(5, "a", "b", "0-1", "resignation", [1, 2]),
        GameResult(2, "b", "a", "1-0", "checkmate", [2, 1]),
        GameResult(3, "a", "b", "1/2-1/2", "repetition", [1, 2]),
    ]
    summary = Standings(["a", "b"], Sprt(0, 5), played).summary()
    assert [summary[key] for key in ("games", "wins", "losses", "draws")] == [5, 2, 2, 1]
    assert summary["pentanomial"] == [0, 0, 1, 1, 0]
    assert summary["crosstable"]["b"]["a"]["pentanomial"] == [0, 1, 1, 0, 0]
    assert [(engine["forfeits"], engine["time_used"]) for engine in summary["engines"]] == [(0, 5), (1, 10)]


def test_figures_that_are_not_finite_are_null():
    played = [GameResult(1, "a", "b", "1-0", "checkmate", [0, 0]), GameResult(2, "b", "a", "0-1", "checkmate", [0, 0])]
    for games in ([], played):
        summary = json.loads(json.dumps(Standings(["a", "b"], Sprt(0, 5), games).summary(), allow_nan=False))
        assert summary["elo"] is summary["elo_error"] is None


def test_schedules():
    assert [Schedule(3, 0).pairing(game)[1:] for game in range(1, 9)] == [
        *[(0, 1, 1), (1, 0, 1), (0, 2, 1), (2, 0, 1), (1, 2, 1), (2, 1, 1)],
        *[(0, 1, 2), (1, 0, 2)],
    ]
    assert [Schedule(4, 2).pairing(game)[1:3] for game in (1, 3, 5, 7)] == [(0, 2), (0, 3), (1, 2), (1, 3)]


def test_missing_games():
    played = GameSet()
    for game in (2, 1, 5, 4):
        played.add(game)
    missing = played.missing()
    assert [next(missing) for _ in range(3)] == [3, 6, 7]
