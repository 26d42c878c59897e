import json
import math
import random

import pytest

from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.stats.counted_game import CountedGame
from henka.adapters.match.stats.elo import estimate, score_and_margin
from henka.adapters.match.stats.sprt import Sprt
from henka.adapters.match.stats.standings import Standings
from henka.adapters.match.tournament.schedule import GameSet, Schedule
from henka.engine import Board
from tests.adapters.match.support import DATA

START = Board("shogi").sfen()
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


def counted(number, first, second, result, reason, time_used=(0, 0), moves=None, start=START, **more):
    moves = [f"{(number + 1) // 2}g{(number + 1) // 2}f"] if moves is None else moves.split()
    return CountedGame.of(GameRecord(number, first, second, result, reason, time_used, "shogi", start, moves, **more))


def test_pairs_are_found_in_any_order():
    played = [
        counted(4, "b", "a", "0-1", "time", [2, 1]),
        counted(1, "a", "b", "1-0", "checkmate", [1, 2]),
        counted(5, "a", "b", "0-1", "resignation", [1, 2]),
        counted(2, "b", "a", "1-0", "checkmate", [2, 1]),
        counted(3, "a", "b", "1/2-1/2", "repetition", [1, 2]),
    ]
    summary = Standings(["a", "b"], Sprt(0, 5), played).summary()
    assert [summary[key] for key in ("games", "wins", "losses", "draws")] == [5, 2, 2, 1]
    assert summary["pentanomial"] == [0, 0, 1, 1, 0]
    assert summary["crosstable"]["b"]["a"]["pentanomial"] == [0, 1, 1, 0, 0]
    assert [(engine["forfeits"], engine["time_used"]) for engine in summary["engines"]] == [(0, 5), (1, 10)]


def pairs_of(*pairs):
    """Each is an opening, what followed in either game, and optionally the first position."""
    return [
        counted(
            2 * index + side + 1,
            *names,
            "1-0",
            "resignation",
            [0, 0],
            f"{opening} {played[side]}",
            *start,
            opening_plies=len(opening.split()),
        )
        for index, (opening, played, *start) in enumerate(pairs)
        for side, names in enumerate(("ab", "ba"))
    ]


AFTER_OPENING = "lnsgkgsnl/1r5b1/pppppp1pp/6p2/9/2P4P1/PP1PPPP1P/1B5R1/LNSGKGSNL w - 1"


@pytest.mark.parametrize(
    ("second_pair", "repeats"),
    [
        (("7g7f 3c3d 2g2f", ("8c8d 2f2e", "8c8d 6i7h")), 1),
        (("2g2f 3c3d 7g7f", ("8c8d 2f2e", "8c8d 6i7h")), 1),
        (("7g7f 3c3d 2g2f 8c8d", ("2f2e", "6i7h")), 1),
        (("", ("8c8d 2f2e", "8c8d 6i7h"), AFTER_OPENING), 1),
        (("7g7f 3c3d 2g2f", ("8c8d 2f2e", "8c8d 2f2e")), 0),
        (("5g5f 3c3d 2g2f", ("8c8d 2f2e", "8c8d 6i7h")), 0),
    ],
    ids=["again", "transposed", "a longer opening", "as a position", "one game differs", "another position"],
)
def test_a_pair_that_repeats_is_no_evidence(second_pair, repeats):
    played = pairs_of(("7g7f 3c3d 2g2f", ("8c8d 2f2e", "8c8d 6i7h")), second_pair)
    for order in (played, played[::-1]):
        summary = Standings("ab", Sprt(0, 5), order).summary()
        assert (summary["games"], summary["repeated_pairs"]) == (4, repeats)
        assert summary["pentanomial"] == summary["crosstable"]["b"]["a"]["pentanomial"] == [0, 0, 2 - repeats, 0, 0]
        assert summary["first_player"] == {"wins": 4, "losses": 0, "draws": 0}


def test_other_engines_may_play_the_same_moves():
    names = ["ab", "ba", "ac", "ca"]
    played = [counted(number, *pair, "1-0", "time", moves="7g7f") for number, pair in enumerate(names, 1)]
    assert Standings("abc", None, played).repeated_pairs == 0


def test_depth_speed_and_time_go_to_the_engine_that_moved():
    notes = {"depths": [None, 4, 9, 6], "nodes": [None, 1000, None, 5000], "times": [None, 100, 50, 200]}
    notes["clocks"] = [None, 900, 0, 700]
    game = counted(1, "a", "b", "1-0", "time", moves="8c8d 2f2e 8d8e 2e2d", start=AFTER_OPENING, **notes)
    a, b = Standings("ab", None, [game]).summary()["engines"]
    keys = ("depth", "nps", "time_per_move", "longest_move", "lowest_clock")
    assert [[engine[key] for key in keys] for engine in (a, b)] == [
        [5, 20_000, 0.15, 0.2, 0.7],
        [9, None, 0.05, 0.05, 0],
    ]


def test_the_margin_of_single_games():
    assert score_and_margin([40, 0, 60]) == pytest.approx((0.6, 1.96 * math.sqrt(0.24 / 100)), abs=1e-4)


def test_figures_that_are_not_finite_are_null():
    played = [counted(1, "a", "b", "1-0", "checkmate", [0, 0]), counted(2, "b", "a", "0-1", "checkmate", [0, 0])]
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
