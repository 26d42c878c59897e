"""Single games between fake engines."""

import pytest

from henka.adapters.engines.scores import MATE
from henka.adapters.match.game.clock import Limit
from henka.adapters.match.settings import DrawRule, ResignRule, Rules, Timeouts
from henka.engine import Board
from tests.adapters.match.game.support import engine, sent_to
from tests.adapters.match.support import DATA

ENDINGS = [
    [field.strip() for field in line.split(";")]
    for line in (DATA / "endings.txt").read_text().splitlines()
    if not line.startswith("#") and not line.endswith("none") and "; ;" not in line
]
DECLARABLE = "RBGGSS3/L3K3L/NN7/9/9/9/9/9/4k4 b 10P 1"


@pytest.mark.parametrize(("variant", "start", "moves", "ending"), ENDINGS)
def test_games_end_by_the_rules(play, variant, start, moves, ending):
    script = moves.replace(" ", ",")
    record = play(engine("a", script=script), engine("b", protocol="uci", script=script), Rules(variant), start)
    assert (f"{record.result} {record.reason}", record.moves) == (ending, moves.split())


@pytest.mark.parametrize(
    ("behaviour", "reason", "detail"),
    [
        ({"fault": "exit"}, "crash", "status 1"),
        ({"fault": "signal"}, "crash", "signal 9"),
        ({"fault": "close"}, "crash", "closed its output"),
        ({"fault": "flood"}, "stall", "flooded"),
        ({"fault": "flood-line"}, "stall", "flooded"),
        ({"fault": "flood-lines"}, "stall", "500,000 lines"),
        ({"fault": "flood-stderr"}, "stall", "flooded"),
        ({"fault": "garbage"}, "illegal-move", r"\x1b[2J"),
        ({"say": "5e5d"}, "illegal-move", "5e5d"),
        ({"say": ""}, "illegal-move", "nothing"),
        ({"say": "(none)"}, "illegal-move", "(none)"),
        ({"say": "win"}, "false-declaration", ""),
        ({"say": "resign"}, "resignation", ""),
    ],
)
def test_a_fault_loses_the_game(play, behaviour, reason, detail):
    record = play(engine("bad", **behaviour))
    assert (record.result, record.reason, record.moves) == ("0-1", reason, [])
    assert detail in record.detail


def test_a_crash_is_seen_though_a_child_holds_the_pipes(play, tmp_path):
    assert play(engine("bad", fault="exit", pids=tmp_path / "pids")).reason == "crash"


@pytest.mark.parametrize("limit", [Limit(base=0.1, increment=0.2), Limit(per_move=0.1), Limit(byoyomi=0.1)])
def test_a_slow_engine_loses_on_time(play, limit):
    record = play(engine("good"), engine("slow", limit, delay=5))
    assert (record.result, record.reason, len(record.moves)) == ("1-0", "time", 1)


def test_the_margin_forgives(play):
    record = play(engine("slow", Limit(base=0.01, margin=60), delay=0.05))
    assert record.reason == "max-plies"
    assert min(record.times[::2]) >= 50
    assert record.clocks == [0, None] * 3


@pytest.mark.parametrize("fault", ["hang", "chatter"])
def test_without_a_clock_an_engine_stalls(play, fault):
    record = play(engine("bad", fault=fault), timeouts=Timeouts(60, 60, 0.05))
    assert (record.result, record.reason) == ("0-1", "stall")


def test_an_engine_that_is_never_ready_stalls(play):
    record = play(engine("good"), engine("bad", fault="no-game"), timeouts=Timeouts(60, 2, 60))
    assert (record.result, record.reason) == ("1-0", "stall")


def test_only_the_offender_is_restarted(play, dialogue, tmp_path):
    flaky = engine("flaky", fault="exit", after=2, once=tmp_path / "done")
    assert [play(flaky).reason for _ in range(3)] == ["crash", "max-plies", "max-plies"]
    assert (sent_to("flaky", dialogue).count("usi"), sent_to("good", dialogue).count("usi")) == (2, 1)


def test_leaving_after_a_game_costs_nothing(play):
    assert [play(engine("leaver", fault="leave")).reason for _ in range(2)] == ["max-plies"] * 2


def test_noise_and_crlf_are_passed_over(play):
    record = play(engine("noisy", fault="noise"), engine("windows", newline="\r\n", score="mate -4"))
    assert (record.result, record.reason) == ("1/2-1/2", "max-plies")
    assert (record.scores, record.depths) == ([None, 4 - MATE] * 3, [None, 3] * 3)


def test_declarations_are_counted(play):
    claimant = engine("claimant", say="win")
    assert play(claimant, start=DECLARABLE).reason == "declaration"
    assert play(claimant, start=DECLARABLE.replace("10P", "9P")).reason == "false-declaration"


def test_each_engine_hears_its_own_dialect(play, dialogue):
    script = "7g7f,3c3d,8h2b+,g9h8,B*5e"
    usi = engine("u", options=(("Hash", "8"),), script=script, declare="name MaxMovesToDraw type spin")
    uci = engine("c", protocol="uci", script=script)
    record = play(usi, uci, Rules("shogi", 5), moves=("7g7f", "3c3d"))
    assert record.moves == ["7g7f", "3c3d", "8h2b+", "3a2b", "B*5e"]
    assert (record.opening_plies, record.times[:2]) == (2, [None, None])
    assert sent_to("u", dialogue) == [
        *["usi", "setoption name MaxMovesToDraw value 5", "setoption name USI_Hash value 8", "isready"],
        *["usinewgame", "isready", "position startpos moves 7g7f 3c3d", "go depth 1"],
        *["position startpos moves 7g7f 3c3d 8h2b+ 3a2b", "go depth 1", "gameover draw"],
    ]
    assert sent_to("c", dialogue) == [
        *["uci", "setoption name UCI_Variant value shogi", "isready", "ucinewgame", "isready"],
        *["position startpos moves c3c4 g7g6 b2h8+", "go depth 1"],
    ]


@pytest.mark.parametrize(
    ("scores", "resign", "draw", "ending"),
    [
        ((-900, 900), None, None, ("1/2-1/2", "max-plies", 12)),
        ((0, 0), None, None, ("1/2-1/2", "max-plies", 12)),
        ((-900, 0), ResignRule(3, 900), None, ("0-1", "adjudication", 5)),
        ((-899, 900), ResignRule(3, 900), None, ("1/2-1/2", "max-plies", 12)),
        ((-900, 0), ResignRule(3, 900, twosided=True), None, ("1/2-1/2", "max-plies", 12)),
        ((-900, 900), ResignRule(3, 900, twosided=True), None, ("0-1", "adjudication", 6)),
        ((10, -10), None, DrawRule(4, 2, 10), ("1/2-1/2", "adjudication", 8)),
        ((11, 0), None, DrawRule(0, 1, 10), ("1/2-1/2", "max-plies", 12)),
    ],
)
def test_adjudication(play, scores, resign, draw, ending):
    first, second = (engine(name, score=f"cp {score}") for name, score in zip("ab", scores, strict=True))
    record = play(first, second, Rules("shogi", 12, resign, draw))
    assert (record.result, record.reason, len(record.moves)) == ending


@pytest.mark.parametrize(
    ("said", "score", "depth"),
    [("cp 30\ninfo depth 6 score cp -900 lowerbound", 30, 3), ("cp -900 upperbound", None, None)],
)
def test_a_bound_is_no_score(play, said, score, depth):
    record = play(engine("a", score=said), rules=Rules("shogi", 6, ResignRule(2, 600)), moves=("7g7f", "3c3d"))
    assert (record.reason, record.scores[2::2], record.depths[2::2]) == ("max-plies", [score] * 2, [depth] * 2)
    assert record.nodes == [None, None, 9, None, 9, None]


def test_the_limit_on_plies_is_told_as_engines_count(play, dialogue):
    counter = engine("counter", declare="name MaxMovesToDraw type spin")
    for number in (41, 41, 1):
        assert len(play(counter, start=Board("shogi").sfen().replace(" 1", f" {number}")).moves) == 6
    assert [line.split()[-1] for line in sent_to("counter", dialogue) if "MaxMoves" in line] == ["6", "46", "6"]


def test_a_limit_beyond_an_engines_range_is_withdrawn(play, dialogue):
    counter = engine("counter", declare="name MaxMovesToDraw type spin default 0 min 0 max 100")
    play(counter, start=Board("shogi").sfen().replace(" 1", " 201"))
    assert [line.split()[-1] for line in sent_to("counter", dialogue) if "MaxMoves" in line] == ["6", "0"]


@pytest.mark.parametrize(("format", "plies"), [(2, 2), (1, 8)])
def test_a_draw_counts_its_moves_from_the_position(play, format, plies):
    level, rules = (
        [engine(name, score="cp 0") for name in "ab"],
        Rules("shogi", 12, draw=DrawRule(4, 1, 0), format=format),
    )
    record = play(*level, rules, start=Board("shogi").sfen().replace(" 1", " 81"))
    assert (record.reason, len(record.moves)) == ("adjudication", plies)


def test_a_usi_engine_may_spend_its_clock_and_its_increment(play, dialogue):
    record = play(engine("greedy", Limit(1, 1, margin=1), spare=0.3), rules=Rules("shogi", 3))
    assert record.reason == "max-plies"
    assert "go btime 0 wtime 0 binc 1000 winc 1000" in sent_to("greedy", dialogue)
    assert 700 <= record.times[0] < 1700


def test_a_released_match_keeps_its_reading_of_the_clock(play, dialogue):
    declare = "name IncrementAfterMove type check|name EnteringKingRule type combo var CSARule27"
    play(engine("old", Limit(60, 1), declare=declare), rules=Rules("shogi", 1, format=1))
    told = [line for line in sent_to("old", dialogue) if line.startswith(("setoption", "go"))]
    assert told == ["setoption name IncrementAfterMove value true", "go btime 60000 wtime 60000 binc 1000 winc 1000"]


@pytest.mark.parametrize(
    ("rule", "pawns", "reason"),
    [
        ("CSARule24", 12, "false-declaration"),
        ("CSARule24", 13, "declaration"),
        ("NoEnteringKing", 13, "false-declaration"),
    ],
)
def test_the_entering_king_rule_is_told_and_kept(play, dialogue, rule, pawns, reason):
    claimant = engine("claimant", say="win", declare=f"name EnteringKingRule type combo var {rule}")
    record = play(claimant, rules=Rules("shogi", entering_king=rule), start=DECLARABLE.replace("10P", f"{pawns}P"))
    assert record.reason == reason
    assert f"setoption name EnteringKingRule value {rule}" in sent_to("claimant", dialogue)


def test_a_uci_engine_declares_by_reporting_a_won_game(play):
    claimant = engine("claimant", protocol="uci", say="0000", score="mate 1")
    assert play(claimant, start=DECLARABLE).reason == "declaration"
    assert play(claimant, start=DECLARABLE.replace("10P", "9P")).reason == "false-declaration"
    assert play(claimant, rules=Rules("shogi", format=1), start=DECLARABLE).reason == "illegal-move"
    assert play(engine("mute", protocol="uci", say="0000", score="cp 5"), start=DECLARABLE).reason == "illegal-move"


def test_an_empty_value_is_sent_as_one_except_to_a_button(play, dialogue):
    declare = "name BookFile type string default a.db|name Clear Hash type button"
    play(engine("a", options=(("BookFile", ""), ("clearhash", "")), declare=declare))
    assert sent_to("a", dialogue)[1:3] == ["setoption name BookFile value", "setoption name Clear Hash"]
